package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged agent on each way to a cloud's tags. These also show that trimming the jar left what they need. */
class CloudIT extends Scene {
    private static final String API = "version: 1\naws: {tags: api}\nazure: {tags: api}\n";

    @Test
    void autoscalerTagsComeFromTheApiAndWithoutAccessNothingIsRemoved() {
        String rules = QUICK + "permit: {labels: [team]}\nrules: [{name: autoscaler, import: cluster-autoscaler}]";
        useOwnRelease(rules);
        aws.tagsInImds = false;
        aws.tags().put("k8s.io/cluster-autoscaler/node-template/label/team", "a");
        node.register();
        launch().rules(rules).run("run", "--once").check();
        assertThat(node.labels()).containsEntry("team", "a");

        aws.allowed.clear();
        awaitProblem(start(launch().rules(rules)), "grant ec2:DescribeInstances or ec2:DescribeTags");

        assertThat(node.labels()).containsEntry("team", "a");
    }

    @Test
    void theGateStaysUntilANewInstancesTagsAppear() {
        aws.tagsInImds = false;
        aws.launched = Instant.now();
        aws.allowed.clear();
        aws.allowed.add("ec2:DescribeTags");
        aws.tags().clear();
        node.register();
        RunningAgent agent = start(launch());
        agent.await(
                "two empty answers",
                () -> aws.calls(call -> call.parameter("Action").equals("DescribeTags"))
                                .size()
                        >= 2);
        assertThat(node.isGated()).isTrue();

        aws.tags().put("node-role", "agent");

        agent.awaitReady();
        assertThat(node.hasRole("agent")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"autoscaling:DescribeTags", "autoscaling:DescribeAutoScalingGroups"})
    void factsSaysWhichSourcesWereRead(String action) {
        aws.group = "workers";
        aws.groupTags.put("team", "a");
        aws.allowed.add(action);

        assertThat(Launch.on(aws).run("facts").check())
                .contains("not read: aws.groupTags is false")
                .doesNotContain("team");
        assertThat(Launch.on(aws)
                        .rules("version: 1\naws: {groupTags: true}\nrules: []")
                        .run("facts")
                        .check())
                .contains(action, "Group tags\n  team = a", "group = workers");
    }

    @Test
    void theGroupIsFoundWithAutoScalingsPermissionAlone() {
        aws.tagsInImds = false;
        aws.group = "servers";
        aws.allowed.clear();
        aws.allowed.add("autoscaling:DescribeAutoScalingInstances");
        node.register();

        launch().rules("version: 1\nrules: [{name: group, roles: $(metadata.group)}]")
                .run("run", "--once")
                .check();

        assertThat(node.hasRole("servers")).isTrue();
    }

    @Test
    void planSaysThatNoRuleMatchedAndTheNodeGroupsLabelWorks() {
        aws.tags().clear();
        aws.tags().put("eks:nodegroup-name", "shop");
        node.register("", Map.of("eks.amazonaws.com/nodegroup", "shop"));

        assertThat(launch().run("plan").check()).contains("no rule matched", "tag node-role is absent");
        assertThat(launch().rules(Project.path("config/recipes/eks/rolecall.yaml"))
                        .run("plan")
                        .check())
                .contains("+ label " + ROLE + "shop=");
    }

    @Test
    void aManagedIdentityIsChosenByItsClientId() {
        FakeAzure azure = own(new FakeAzure(Map.of("node-role", "worker")));
        azure.identities = Set.of("kubelet", "add-on");

        assertThat(Launch.on(azure).rules(API + ROLE_RULE).run("facts").out()).contains("set AZURE_CLIENT_ID");
        assertThat(Launch.on(azure)
                        .rules(API + ROLE_RULE)
                        .env("AZURE_CLIENT_ID", "kubelet")
                        .run("facts")
                        .check())
                .contains("node-role = worker");
    }

    @Test
    void theGateStaysWhileImdsIsDownAtBoot() {
        FakeAzure azure = own(new FakeAzure(Map.of("node-role", "worker")));
        azure.fail(_ -> true, 1, Reply.html(410));
        azure.fail(_ -> true, FakeServer.ALWAYS, Reply.html(429));
        node.register();
        RunningAgent agent = start(launch(azure));
        agent.await(
                "several tries",
                () -> azure.calls().size() >= 3 && !node.problems().isEmpty());
        assertThat(node.isGated()).isTrue();

        azure.heal();

        agent.awaitReady();
        assertThat(node.hasRole("worker")).isTrue();
        assertWrites(2);
    }

    @Test
    void theGateStaysWhileTheInstanceIsInAWarmPool() {
        aws.targetState = "Warmed:Stopped";
        node.register();
        RunningAgent agent = start(launch());
        agent.await("it says why it waits", () -> agent.probe("/readyz").body().contains("warm pool"));
        assertThat(node.isGated()).isTrue();

        aws.targetState = "InService";

        agent.awaitReady();
        assertThat(node.isGated()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSTANCEPROFILE", "IRSA", "PODIDENTITY"})
    void eachKindOfAwsCredentialSignsTheRequestAndIsNeverShown(String kind) {
        String token = Scratch.file("token", FakeAws.POD_TOKEN).toString();
        Launch launch = Launch.on(aws).rules(API + ROLE_RULE);
        if (kind.equals("IRSA")) {
            launch.env("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/rolecall")
                    .env("AWS_WEB_IDENTITY_TOKEN_FILE", token);
        } else if (kind.equals("PODIDENTITY")) {
            launch.env("AWS_CONTAINER_CREDENTIALS_FULL_URI", aws.uri() + FakeAws.POD_IDENTITY_PATH)
                    .env("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", token);
        }

        Shell.Result result = launch.run("facts", "-o", "json");

        assertThat(Json.parseObject(result.check())
                        .orElseThrow()
                        .at("/tags/node-role")
                        .asString())
                .isEqualTo("worker");
        assertThat(aws.calls(FakeAws::isApi).getLast().header("authorization"))
                .contains("Credential=ASIA" + kind + "/");
        assertThat(result.out() + result.err()).doesNotContain("SECRET", "ASIA");
    }

    @Test
    void workloadIdentityWorksOverTlsAndUserDataIsNeverShown() {
        FakeAzure imds = own(new FakeAzure(Map.of()));
        FakeAzure secure = own(new FakeAzure(FakeAzure.Shape.VM, Map.of("node-role", "worker"), true));
        Launch launch = Launch.on(imds)
                .rules(API + ROLE_RULE)
                .env("ROLECALL_AZURE_ARM_ENDPOINT", secure.uri().toString())
                .env("AZURE_AUTHORITY_HOST", secure.uri().toString())
                .env("AZURE_CLIENT_ID", "client")
                .env("AZURE_TENANT_ID", "tenant")
                .env(
                        "AZURE_FEDERATED_TOKEN_FILE",
                        Scratch.file("token", FakeAzure.FEDERATED_TOKEN).toString());

        assertThat(launch.run("facts").out()).as("an untrusted certificate").contains("TLS failed");
        assertThat(launch.javaOptions(Tls.trustOptions()).run("facts").check())
                .contains("node-role = worker")
                .doesNotContain("SECRET");
        assertThat(secure.calls(FakeAzure::isToken))
                .singleElement()
                .extracting(Call::path)
                .isEqualTo("/tenant/oauth2/v2.0/token");
    }

    @Test
    void httpsProxyAppliesToTheApiButNeverToMetadata() {
        FakeAws secure = own(new FakeAws(Map.of("node-role", "worker"), true));
        Tunnel proxy = own(new Tunnel(secure.uri().getPort()));
        Launch launch = Launch.on(aws)
                .rules(API + ROLE_RULE)
                .javaOptions(Tls.trustOptions())
                .env("AWS_ENDPOINT_URL_EC2", secure.uri().toString())
                .env("HTTPS_PROXY", "http://me:secret@127.0.0.1:" + proxy.port())
                .env("HTTP_PROXY", "http://127.0.0.1:" + proxy.port());

        assertThat(launch.run("facts").check()).contains("node-role = worker");
        assertThat(launch.env("NO_PROXY", "127.0.0.0/8").run("facts").check()).contains("node-role = worker");
        assertThat(proxy.requests)
                .singleElement()
                .asString()
                .startsWith("CONNECT " + secure.uri().getAuthority())
                .containsIgnoringCase("Proxy-Authorization: Basic bWU6c2VjcmV0");
    }

    @Test
    void theRefreshAnnotationReadsTheCloudNowAndABurstOfThemReadsItOnce() {
        node.register();
        RunningAgent agent = start(launch().rules(API + NO_SAFETY + ROLE_RULE)).awaitReady();

        aws.tags().put("node-role", "second");
        node.annotate("rolecall.io/refresh", "1");
        agent.await("the tag is read again", () -> node.hasRole("second"));
        aws.tags().put("node-role", "third");
        IntStream.range(2, 20).forEach(i -> node.annotate("rolecall.io/refresh", String.valueOf(i)));
        agent.await("the last request is honoured", () -> node.hasRole("third"));

        assertThat(aws.calls(FakeAws::isApi)).hasSize(3);
    }

    @Test
    void onlyTheTagsThatARuleReadsAreFetchedAndOneThatHasGoneIsAbsent() {
        aws.tags().putAll(Map.of("Old", "x", "Gone", "x", "env", "prod"));
        aws.fail(call -> call.path().matches(".*/(Old|Gone)"), FakeServer.ALWAYS, Reply.html(404));
        node.register();

        launch().rules("version: 1\n" + ROLE_RULE + "  - {name: gone, roles: $(tags.Gone)}")
                .run("run", "--once")
                .check();

        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname", ROLE + "worker");
        assertThat(aws.calls(FakeAws::isTagRead)).noneMatch(call -> call.path().matches(".*/(Old|env)"));
        assertThat(Launch.on(aws).run("facts").check())
                .contains("env = prod", "node-role = worker")
                .doesNotContain("Old");
        assertThat(launch().rules("version: 1\nrules: [{name: a, roles: $(tags.Env)}]")
                        .run("plan")
                        .check())
                .contains("but there is a tag \"env\"");
    }

    @Test
    void anImportThatDependsOnTheGroupReadsTheTags() {
        aws.group = "gpu";
        aws.tagsInImds = false;
        aws.tags().put("k8s.io/cluster-autoscaler/node-template/label/" + ROLE + "gpu", "");
        node.register();

        launch().rules("version: 1\nrules: [{name: a, when: {metadata: {group: gpu}}, import: cluster-autoscaler}]")
                .run("run", "--once")
                .check();

        assertThat(node.hasRole("gpu")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"lab.test, node-role = worker", "another.test, TLS failed"})
    void anApisNextAddressIsTriedAndTheCertificateIsStillCheckedAgainstTheName(String name, String outcome) {
        FakeAws secure = own(new FakeAws(Map.of("node-role", "worker"), true));
        String host = name + ":" + secure.uri().getPort();

        Shell.Result facts = Launch.on(aws)
                .rules(API + ROLE_RULE)
                .javaOptions(Tls.trustOptions())
                .javaOptions(Tls.deadAddressFirst(name))
                .env("AWS_ENDPOINT_URL_EC2", "https://" + host)
                .run("facts");

        assertThat(facts.out()).contains(outcome);
        assertThat(secure.calls()).allMatch(call -> call.header("host").equals(host));
    }

    @ParameterizedTest
    @ValueSource(strings = {"AWS_CA_BUNDLE", "SSL_CERT_FILE"})
    void anApisAuthorityIsReadFromTheUsualVariablesAndABadFileIsNamed(String variable) {
        FakeAws secure = own(new FakeAws(Map.of("node-role", "worker"), true));
        Launch launch = Launch.on(aws)
                .rules(API + ROLE_RULE)
                .env("AWS_ENDPOINT_URL_EC2", secure.uri().toString());

        assertThat(launch.run("facts").exit()).isOne();
        assertThat(launch.env(variable, "/no/such/file").run("facts").out())
                .contains(variable + " names the file \"/no/such/file\", which cannot be read");
        assertThat(launch.env(variable, Scratch.file("ca.pem", "junk").toString())
                        .run("facts")
                        .out())
                .contains("holds no certificate");
        assertThat(secure.calls()).isEmpty();
        assertThat(launch.env(variable, Tls.certificate().toString())
                        .run("facts")
                        .check())
                .contains("node-role = worker");
    }
}
