package io.rolecall.lab.cloud;

import static io.rolecall.lab.cloud.Xml.element;
import static io.rolecall.lab.cloud.Xml.text;
import static java.util.stream.Collectors.joining;

import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** The query APIs of EC2, Auto Scaling and STS. Its pages are short, and the first is empty, as a real one may be. */
record FakeAwsApi(FakeAws aws) {
    private static final int PAGE_SIZE = 2;
    private static final int MAX_NAMES = 50;

    Reply answer(Call call) {
        String action = call.parameter("Action");
        if (action.startsWith("AssumeRole")) {
            return action.equals("AssumeRole")
                            || call.parameter("WebIdentityToken").equals(FakeAws.POD_TOKEN)
                    ? result(
                            action,
                            element(
                                    "Credentials",
                                    text("AccessKeyId", action.equals("AssumeRole") ? "ASIAASSUMED" : "ASIAIRSA")
                                            + text("SecretAccessKey", "SECRETkey")
                                            + text("SessionToken", "SECRETsession")
                                            + text(
                                                    "Expiration",
                                                    Instant.now()
                                                            .plusSeconds(3600)
                                                            .toString())))
                    : error(false, 400, "InvalidIdentityToken");
        }
        boolean ec2 = FakeAws.isEc2(call);
        String service = ec2 ? "ec2" : "autoscaling";
        if (!call.header("authorization").contains("/" + aws.region + "/" + service + "/aws4_request")) {
            return error(ec2, 401, "AuthFailure");
        }
        if (!aws.allowed.contains(service + ":" + action)) {
            return error(ec2, 403, ec2 ? "UnauthorizedOperation" : "AccessDenied");
        }
        if (ec2 && !aws.ec2Limit.allows(action)) {
            return error(true, 503, "RequestLimitExceeded");
        }
        return ec2 ? ec2(action, call) : autoScaling(action, call);
    }

    private Reply ec2(String action, Call call) {
        List<String> tags = aws.instanceTags().entrySet().stream()
                .map(tag -> element("item", text("key", tag.getKey()) + text("value", tag.getValue())))
                .toList();
        if (action.equals("DescribeTags")) {
            boolean ours = call.parameter("Filter.1.Name").equals("resource-id")
                    && call.parameter("Filter.1.Value.1").equals(FakeAws.INSTANCE_ID);
            return Xml.reply(action, page(ours ? tags : List.of(), call, "tagSet", "nextToken"));
        }
        if (call.parameter("InstanceId.1").isEmpty()) {
            return new FakeInstanceList(aws).answer(call);
        }
        boolean shown = !aws.isHiddenAsManaged
                || call.parameter("IncludeManagedResources").equals("true");
        return shown && call.parameter("InstanceId.1").equals(FakeAws.INSTANCE_ID)
                ? Xml.reply(action, element("reservationSet", FakeInstanceList.reservation(aws.self())))
                : error(true, 400, "InvalidInstanceID.NotFound");
    }

    private Reply autoScaling(String action, Call call) {
        List<String> groups = call.parameters("AutoScalingGroupNames.member.");
        List<String> ids = call.parameters("InstanceIds.member.");
        if (groups.size() > MAX_NAMES || ids.size() > MAX_NAMES) {
            return error(false, 400, "ValidationError");
        }
        return result(
                action,
                switch (action) {
                    case "DescribeTags" ->
                        page(
                                groupTags(call.parameter("Filters.member.1.Values.member.1"))
                                        .orElse(List.of()),
                                call,
                                "Tags",
                                "NextToken");
                    case "DescribeAutoScalingGroups" ->
                        element(
                                "AutoScalingGroups",
                                groups.stream()
                                        .flatMap(group -> groupTags(group)
                                                .map(tags -> element(
                                                        "member",
                                                        text("AutoScalingGroupName", group)
                                                                + element("Tags", String.join("", tags))))
                                                .stream())
                                        .collect(joining()));
                    default ->
                        element(
                                "AutoScalingInstances",
                                ids.stream()
                                        .flatMap(id -> Stream.ofNullable(
                                                id.equals(FakeAws.INSTANCE_ID) ? aws.self() : aws.instances.get(id)))
                                        .filter(instance -> instance.group() != null)
                                        .map(instance -> element(
                                                "member",
                                                text("InstanceId", instance.id)
                                                        + text("AutoScalingGroupName", String.valueOf(instance.group()))
                                                        + text("LifecycleState", instance.lifecycleState)))
                                        .collect(joining()));
                });
    }

    /** Empty if there is no such group. */
    private Optional<List<String>> groupTags(String group) {
        return Optional.ofNullable(group.equals(aws.group) ? aws.groupTags : aws.otherGroups.get(group))
                .map(tags -> new TreeMap<>(tags)
                        .entrySet().stream()
                                .map(tag -> element(
                                        "member",
                                        text("Key", tag.getKey())
                                                + text("Value", tag.getValue())
                                                + text("PropagateAtLaunch", "false")))
                                .toList());
    }

    private static String page(List<String> items, Call call, String list, String token) {
        if (call.parameter("NextToken").isEmpty()) {
            return element(list, "") + (items.isEmpty() ? "" : text(token, "0"));
        }
        int start = Math.min(items.size(), Integer.parseInt(call.parameter("NextToken")));
        int end = Math.min(items.size(), start + PAGE_SIZE);
        return element(list, String.join("", items.subList(start, end)))
                + (end < items.size() ? text(token, String.valueOf(end)) : "");
    }

    static Reply error(boolean ec2, int status, String code) {
        return error(ec2, status, code, "Encoded message: " + UUID.randomUUID());
    }

    static Reply error(boolean ec2, int status, String code, String message) {
        String error = element("Error", text("Code", code) + text("Message", message));
        return Reply.of(
                status,
                "text/xml",
                ec2
                        ? element(
                                "Response",
                                element("Errors", error)
                                        + text("RequestID", UUID.randomUUID().toString()))
                        : element("ErrorResponse", error));
    }

    private static Reply result(String action, String content) {
        return Xml.reply(action, element(action + "Result", content));
    }
}
