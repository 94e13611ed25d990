package io.rolecall.lab.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.Transport;
import io.rolecall.cloud.aws.AwsProvider;
import io.rolecall.cloud.aws.AwsReader;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The EC2 and Auto Scaling readers against moto, a server that shares none of this project's assumptions. */
class MotoIT {
    private static final URI MOTO = URI.create("http://127.0.0.1:" + Ports.free());
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Child moto;
    private static String instanceId;

    @BeforeAll
    static void launchAGroup() {
        ProcessBuilder command = new ProcessBuilder(
                Project.tool("moto_server"), "--host", "127.0.0.1", "--port", String.valueOf(MOTO.getPort()));
        command.environment().putAll(Sandbox.environment());
        command.environment().put("MOTO_EC2_LOAD_DEFAULT_AMIS", "false");
        moto = new Child(command);
        Await.until(
                "moto listens",
                () -> RunningAgent.probe(MOTO.getPort(), "/moto-api/").status() != 0,
                moto::err);
        autoScaling("CreateLaunchConfiguration&LaunchConfigurationName=c&ImageId=ami-12c6146b&InstanceType=t3.small");
        autoScaling(
                "CreateAutoScalingGroup&AutoScalingGroupName=workers&LaunchConfigurationName=c&MinSize=1&MaxSize=1&DesiredCapacity=1&AvailabilityZones.member.1=us-east-1a"
                        + tag(1, "k8s.io/role", "a%26b", true) + tag(2, "team", "a", false));
        instanceId = Pattern.compile("i-[0-9a-f]{17}")
                .matcher(autoScaling("DescribeAutoScalingInstances"))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    @AfterAll
    static void stop() {
        moto.close();
    }

    private static String tag(int number, String key, String value, boolean propagate) {
        return Stream.of(
                        "Key=" + key,
                        "Value=" + value,
                        "PropagateAtLaunch=" + propagate,
                        "ResourceId=workers",
                        "ResourceType=auto-scaling-group")
                .map(field -> "&Tags.member." + number + "." + field)
                .collect(joining());
    }

    private static String autoScaling(String action) {
        return post("autoscaling", "Version=2011-01-01&Action=" + action);
    }

    private static String post(String service, String form) {
        HttpRequest request = HttpRequest.newBuilder(MOTO)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=lab/20260101/us-east-1/" + service
                                + "/aws4_request, SignedHeaders=host, Signature=0")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build();
        HttpResponse<String> response = Unchecked.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    /** moto allows everything, so the refusals that steer the reader to each action are put in on the way. */
    @ParameterizedTest
    @CsvSource({
        "'', ec2:DescribeInstances, autoscaling:DescribeTags",
        "Action=DescribeInstances|Action=DescribeTags&Version=2011, ec2:DescribeTags, autoscaling:DescribeAutoScalingGroups"
    })
    void eachActionReadsWhatMotoServes(String refused, String instanceOrigin, String groupOrigin)
            throws CloudException {
        Environment environment = Environment.of(new HashMap<>(Sandbox.endpoints(MOTO)));
        Environment withKeys = name ->
                name.matches("AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY)") ? Optional.of("lab") : environment.get(name);
        try (JdkTransport real = new JdkTransport(withKeys)) {
            Transport transport = request -> !refused.isEmpty()
                            && Pattern.compile(refused).matcher(request.body()).find()
                    ? new Transport.Response(
                            403,
                            Map.of(),
                            "<Response><Errors><Error><Code>AccessDenied</Code></Error></Errors><Error><Code>AccessDenied</Code></Error></Response>"
                                    .getBytes(UTF_8))
                    : real.send(request);
            CloudReader reader = new AwsReader(
                    AwsProvider.tagging(Bed.settings("aws: {tags: api, groupTags: true}")),
                    withKeys,
                    transport,
                    Clocks.system(),
                    TagSelection.ALL);
            Machine machine = new Machine(Map.of("region", "us-east-1"), instanceId, Optional.empty());

            Answer<Tags> own = reader.tags(machine);
            Answer<Optional<String>> group = reader.group(machine, Reading.failed(Source.TAGS, "as if refused"));
            Answer<Tags> groups = reader.groupTags(machine, new Reading.Known<>(group.value(), ""));

            assertThat(List.of(own.origin(), groups.origin())).containsExactly(instanceOrigin, groupOrigin);
            assertThat(own.value().byName())
                    .containsOnly(entry("k8s.io/role", "a&b"), entry("aws:autoscaling:groupName", "workers"));
            assertThat(group.value()).contains("workers");
            assertThat(groups.value().byName()).containsOnly(entry("k8s.io/role", "a&b"), entry("team", "a"));
        }
    }

    @Test
    void theBatchReaderFindsAnInstanceByIdAndByNameBesideOneThatIsUnknown() {
        try (FakeAws unused = new FakeAws(Map.of());
                Bed bed = new Bed(unused, "aws: {groupTags: true, warmPools: true}")) {
            bed.env("AWS_ENDPOINT_URL", MOTO).env("AWS_ACCESS_KEY_ID", "lab").env("AWS_SECRET_ACCESS_KEY", "lab");
            String name = Pattern.compile("(?<=<privateDnsName>)ip-[0-9-]+\\.ec2\\.internal")
                    .matcher(post("ec2", "Version=2016-11-15&Action=DescribeInstances"))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();

            Map<String, Facts> facts = bed.readFleet(
                    Bed.gatedNode("by-id", "aws:///us-east-1a/" + instanceId),
                    Bed.node(name, "k3s://x"),
                    Bed.node("gone", "aws:///us-east-1a/i-0123456789abcdef0"));

            assertThat(Bed.tags(facts.get("by-id")))
                    .containsOnly(
                            entry("k8s.io/role", "a&b"),
                            entry("aws:autoscaling:groupName", "workers"),
                            entry("team", "a"));
            assertThat(facts.get("by-id").machine().known().orElseThrow().fields())
                    .containsEntry("instanceType", "t3.small")
                    .containsEntry("zone", "us-east-1a")
                    .containsEntry("account", "123456789012");
            assertThat(Bed.tags(facts.get(name))).containsEntry("team", "a");
            assertThat(Bed.visible(facts.get(name))).isEqualTo(Bed.visible(facts.get("by-id")));
            assertThat(Bed.reason(facts.get("gone").tags())).contains("EC2 does not show");
        }
    }
}
