package io.rolecall.lab.cloud;

import static io.rolecall.lab.cloud.Xml.element;
import static io.rolecall.lab.cloud.Xml.text;
import static java.util.stream.Collectors.joining;

import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.Reply;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** DescribeInstances with a filter. As in EC2, a value may hold wildcards, and a call with no filter lists everything. */
record FakeInstanceList(FakeAws aws) {
    private static final int MAX_FILTER_VALUES = 200;

    /** Makes an instance's description about as long as a real one, which is mostly its disks and network interfaces. */
    private static final String INTERFACES = element(
            "networkInterfaceSet",
            element(
                            "item",
                            text("networkInterfaceId", "eni-0123456789abcdef0")
                                    + element(
                                            "privateIpAddressesSet",
                                            element(
                                                            "item",
                                                            text("privateIpAddress", "10.0.0.1")
                                                                    + text("privateDnsName", "ip-10-0-0-1.ec2.internal")
                                                                    + text("primary", "false"))
                                                    .repeat(12)))
                    .repeat(3));

    Reply answer(Call call) {
        List<String> values = call.parameters("Filter.1.Value.");
        if (values.size() > MAX_FILTER_VALUES) {
            return FakeAws.ec2Error(400, "FilterLimitExceeded");
        }
        String filter = call.parameter("Filter.1.Name");
        Set<String> exact = Set.copyOf(values);
        List<TextPattern> wildcards = values.stream()
                .filter(value -> value.matches(".*[*?].*"))
                .<TextPattern>map(Glob::new)
                .toList();
        List<Ec2Instance> found = Stream.concat(Stream.of(aws.self()), aws.instances.values().stream())
                .filter(instance -> {
                    String value = filter.startsWith("tag:")
                            ? instance.tags.getOrDefault(filter.substring("tag:".length()), "")
                            : filter.equals("private-dns-name") ? instance.privateName : instance.id;
                    return values.isEmpty() || exact.contains(value) || TextPattern.anyMatches(wildcards, value);
                })
                .toList();
        if (filter.equals("instance-id")
                && aws.unknownIds != FakeAws.UnknownIds.SKIPPED
                && found.size() < exact.size()) {
            String unknown = values.stream()
                    .filter(id -> found.stream().noneMatch(each -> each.id.equals(id)))
                    .collect(joining(", "));
            return FakeAwsApi.error(
                    true,
                    400,
                    "InvalidInstanceID.NotFound",
                    aws.unknownIds == FakeAws.UnknownIds.NAMED_IN_AN_ERROR
                            ? "The instance IDs '" + unknown + "' do not exist"
                            : "Not found");
        }
        return Xml.reply(
                "DescribeInstances",
                element(
                        "reservationSet",
                        found.stream().map(FakeInstanceList::reservation).collect(joining())));
    }

    static String reservation(Ec2Instance instance) {
        String tags = new TreeMap<>(instance.tags)
                .entrySet().stream()
                        .map(tag -> element("item", text("key", tag.getKey()) + text("value", tag.getValue())))
                        .collect(joining());
        return element(
                "item",
                text("ownerId", "123456789012")
                        + element(
                                "instancesSet",
                                element(
                                        "item",
                                        text("instanceId", instance.id)
                                                + text("privateDnsName", instance.privateName)
                                                + text("vpcId", instance.vpc)
                                                + text("instanceType", "g5.xlarge")
                                                + text("launchTime", instance.launched.toString())
                                                + element("placement", text("availabilityZone", instance.zone))
                                                + element("instanceState", text("name", instance.state))
                                                + (instance.spot ? text("instanceLifecycle", "spot") : "")
                                                + access(instance)
                                                + INTERFACES
                                                + (tags.isEmpty() ? "" : element("tagSet", tags)))));
    }

    private static String access(Ec2Instance instance) {
        return element(
                        "metadataOptions",
                        text("httpEndpoint", instance.hasImds ? "enabled" : "disabled")
                                + text("httpPutResponseHopLimit", String.valueOf(instance.hopLimit))
                                + text("instanceMetadataTags", instance.tagsInImds ? "enabled" : "disabled"))
                + (instance.hasInstanceProfile
                        ? element("iamInstanceProfile", text("arn", "arn:aws:iam::123456789012:instance-profile/node"))
                        : "");
    }
}
