package io.rolecall.lab.cloud;

import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.Reply;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;

/** The query APIs of EC2, Auto Scaling and STS. Its pages are short, and the first is empty, as a real one may be. */
record FakeAwsApi(FakeAws aws) {
    private static final int PAGE_SIZE = 2;

    Reply answer(Call call) {
        String action = call.parameter("Action");
        if (action.equals("AssumeRoleWithWebIdentity")) {
            return call.parameter("WebIdentityToken").equals(FakeAws.POD_TOKEN)
                    ? result(
                            action,
                            element(
                                    "Credentials",
                                    text("AccessKeyId", "ASIAIRSA")
                                            + text("SecretAccessKey", "SECRETkey")
                                            + text("SessionToken", "SECRETsession")
                                            + text(
                                                    "Expiration",
                                                    Instant.now()
                                                            .plusSeconds(3600)
                                                            .toString())))
                    : error(false, 400, "InvalidIdentityToken");
        }
        boolean ec2 = call.parameter("Version").equals("2016-11-15");
        String service = ec2 ? "ec2" : "autoscaling";
        if (!call.header("authorization").contains("/" + aws.region + "/" + service + "/aws4_request")) {
            return error(ec2, 401, "AuthFailure");
        }
        if (!aws.allowed.contains(service + ":" + action)) {
            return error(ec2, 403, ec2 ? "UnauthorizedOperation" : "AccessDenied");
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
            return xml(action, page(ours ? tags : List.of(), call, "tagSet", "nextToken"));
        }
        if (!call.parameter("InstanceId.1").equals(FakeAws.INSTANCE_ID)) {
            return error(true, 400, "InvalidInstanceID.NotFound");
        }
        String instance = text("instanceId", FakeAws.INSTANCE_ID)
                + text("launchTime", aws.launched.toString())
                + element("instanceState", text("code", "16") + text("name", "running"))
                + (tags.isEmpty() ? "" : element("tagSet", String.join("", tags)));
        return xml(
                action, element("reservationSet", element("item", element("instancesSet", element("item", instance)))));
    }

    private Reply autoScaling(String action, Call call) {
        String group = aws.group;
        List<String> tags = new TreeMap<>(aws.groupTags)
                .entrySet().stream()
                        .map(tag -> element(
                                "member",
                                text("Key", tag.getKey())
                                        + text("Value", tag.getValue())
                                        + text("PropagateAtLaunch", "false")))
                        .toList();
        return result(
                action,
                switch (action) {
                    case "DescribeTags" ->
                        page(
                                call.parameter("Filters.member.1.Values.member.1")
                                                .equals(group)
                                        ? tags
                                        : List.of(),
                                call,
                                "Tags",
                                "NextToken");
                    case "DescribeAutoScalingGroups" ->
                        element(
                                "AutoScalingGroups",
                                call.parameter("AutoScalingGroupNames.member.1").equals(group)
                                        ? element("member", element("Tags", String.join("", tags)))
                                        : "");
                    default ->
                        element(
                                "AutoScalingInstances",
                                group == null ? "" : element("member", text("AutoScalingGroupName", group)));
                });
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
        String error = element("Error", text("Code", code) + text("Message", "Encoded message: " + UUID.randomUUID()));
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
        return xml(action, element(action + "Result", content));
    }

    private static Reply xml(String action, String content) {
        return Reply.of(
                200,
                "text/xml",
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + element(action + "Response", content));
    }

    private static String text(String name, String text) {
        return element(name, text.replace("&", "&amp;").replace("<", "&lt;"));
    }

    private static String element(String name, String content) {
        return content.isEmpty() ? "<" + name + "/>" : "<" + name + ">" + content + "</" + name + ">";
    }
}
