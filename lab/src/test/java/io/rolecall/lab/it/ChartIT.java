package io.rolecall.lab.it;

import static io.rolecall.lab.it.Chart.object;
import static io.rolecall.lab.it.Chart.template;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.RulesFile;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the chart renders, and that the apiserver accepts it. */
class ChartIT extends Scene {

    @Test
    void belowKubernetes130ThePolicyMustBeTurnedOffByHand() {
        assertThat(template("--kube-version", "1.29.9").err()).contains("set admissionPolicy.enabled=false");
        assertThat(template("--kube-version", "1.29.9", "--set", "admissionPolicy.enabled=false")
                        .check())
                .contains("--no-policy-check")
                .doesNotContain("ValidatingAdmissionPolicy");
        assertThat(template("--kube-version", "1.30.0-eks-abc").check()).contains("ValidatingAdmissionPolicy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"dryrun=true", "port=80", "image.digest=latest", "config.premit.labels=a", "apiServer=http://a"})
    void theSchemaRefusesABadValue(String value) {
        assertThat(template("--set", value).err()).contains("don't meet the specifications of the schema");
    }

    @Test
    void thePodIsAsTheDocsPromise() {
        JsonNode pod = object("DaemonSet").at("/spec/template/spec");

        assertThat(Json.strings(pod))
                .containsEntry("hostNetwork", "true")
                .containsEntry("dnsPolicy", "Default")
                .containsEntry("priorityClassName", "system-node-critical");
        assertThat(pod.path("tolerations").toString()).isEqualTo("[{\"operator\":\"Exists\"}]");
        assertThat(pod.at("/containers/0/resources/limits").propertyNames()).containsExactly("memory");
        assertThat(pod.at("/containers/0/securityContext/readOnlyRootFilesystem")
                        .asString())
                .isEqualTo("true");
        assertThat(pod.toString()).contains("fargate").doesNotContain("hostPath", "containerPort");
    }

    @Test
    void butForTheHostsNetworkThePodMeetsTheRestrictedLevel() {
        String manifests = template(
                        "--namespace",
                        unique("restricted"),
                        "--set",
                        "hostNetwork=false,namespace.setPodSecurity=true",
                        "--is-upgrade")
                .check()
                .replace("enforce: restricted", "warn: restricted");

        Shell.Result applied = admin().kubectl(
                        "apply",
                        "--warnings-as-errors",
                        "-f",
                        Scratch.file("objects.yaml", manifests).toString());

        assertThat(applied.check()).contains("daemonset.apps/rolecall created", "job.batch/rolecall-check created");
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.example.com, api.example.com, 443",
        "127.0.0.1:6443, 127.0.0.1, 6443",
        "https://[2001:db8::1]:6443/, 2001:db8::1, 6443"
    })
    void apiServerReplacesTheClusterIp(String value, String host, String port) {
        JsonNode variables =
                object("DaemonSet", "--set-literal", "apiServer=" + value).at("/spec/template/spec/containers/0/env");

        assertThat(variables
                        .valueStream()
                        .map(variable -> Json.text(variable, "name") + "=" + Json.text(variable, "value")))
                .contains("KUBERNETES_SERVICE_HOST=" + host, "KUBERNETES_SERVICE_PORT=" + port);
    }

    @Test
    void theDefaultRulesAreTheBuiltInOnes() {
        String rules = Json.text(object("DaemonSet").at("/spec/template/metadata/annotations"), "rolecall.io/rules");

        assertThat(RulesFile.parse("chart", rules.getBytes(UTF_8))).isEqualTo(RulesFile.builtIn());
    }

    @Test
    void alertsUseMetricsThatExistAndOneNeedsNoAgent() {
        List<String> expressions = object(
                        "PrometheusRule", "--set", "alerts.enabled=true,config.gate.taint=example.com/gate")
                .findValuesAsString("expr");

        assertThat(expressions.getFirst())
                .isEqualTo("max by (node) (kube_node_spec_taint{key=\"example.com/gate\"})"
                        + " or max by (node) (rolecall_gated{namespace=\"rolecall\"}) > 0");
        assertThat(Pattern.compile("rolecall_\\w+")
                        .matcher(expressions.toString())
                        .results()
                        .map(match -> match.group()))
                .isNotEmpty()
                .isSubsetOf(Stream.of(Metric.values()).map(Metric::id).toList());
        assertThat(object("PodMonitor", "--set", "podMonitor.enabled=true,port=9999")
                        .findValuesAsString("replacement"))
                .containsExactly("$1:9999", "[$1]:9999");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void helmInstallsIntoANamespaceThatItMakesOrFinds(boolean exists) {
        String namespace = unique("helm");
        if (exists) {
            admin().kubectl("create", "namespace", namespace).check();
        }

        admin().helm("install", "rolecall", Chart.PATH.toString(), "--namespace", namespace, "--create-namespace")
                .check();

        assertThat(admin().send("GET", "/apis/apps/v1/namespaces/" + namespace + "/daemonsets/rolecall", "")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void controllerModeHasTwoSpreadReplicasThatTolerateTheGateAndNoAgent() {
        String[] flags = {
            "--set",
            "mode=controller,config.gate.taint=example.com/gate,alerts.enabled=true,controller.tolerations=null"
        };
        JsonNode deployment = object("Deployment", flags).path("spec");

        assertThat(template(flags).check())
                .contains("kind: PodDisruptionBudget")
                .doesNotContain("kind: DaemonSet");
        assertThat(object("ServiceAccount", flags).at("/metadata/name").asString())
                .isEqualTo("rolecall-controller");
        assertThat(deployment.path("replicas").asString()).isEqualTo("2");
        assertThat(deployment.at("/template/spec/affinity").propertyNames())
                .containsOnly("nodeAffinity", "podAntiAffinity");
        assertThat(deployment.at("/template/spec/tolerations").findValuesAsString("key"))
                .containsExactly(
                        "example.com/gate",
                        "node.kubernetes.io/not-ready",
                        "node.kubernetes.io/out-of-service",
                        "node.kubernetes.io/unreachable");
        assertThat(Pattern.compile("rolecall_\\w+")
                        .matcher(object("PrometheusRule", flags)
                                .findValuesAsString("expr")
                                .toString())
                        .results()
                        .map(match -> match.group()))
                .contains("rolecall_controller_leader")
                .isSubsetOf(Stream.of(Metric.values()).map(Metric::id).toList());
    }

    @Test
    void controllerModeIsRefusedWithoutItsDefaultsAsAfterReusingAnOlderReleasesValues() {
        assertThat(template("--set", "mode=controller,controller.replicas=null").err())
                .contains("--reset-then-reuse-values");
    }

    @ParameterizedTest
    @CsvSource({"control-plane, 0", "controlplane, 0", "master, 0", "etcd, 0", "gpu, 1"})
    void theControllerAvoidsTheNodesOfADedicatedRoleButNotThoseOfTheControlPlane(String role, int avoided) {
        JsonNode affinity = object(
                        "Deployment",
                        Chart.values("{mode: controller, config: {permit: {taints: [node-role.kubernetes.io/" + role
                                + "]}}}"))
                .at("/spec/template/spec/affinity/nodeAffinity");

        assertThat(affinity.findValuesAsString("operator"))
                .filteredOn("DoesNotExist"::equals)
                .hasSize(avoided);
    }

    @Test
    void aNewCloudIdentityRollsThePods() {
        Function<String, JsonNode> pods =
                role -> object("DaemonSet", "--set", "serviceAccount.annotations.role=" + role)
                        .at("/spec/template");

        assertThat(pods.apply("a")).isNotEqualTo(pods.apply("b"));
    }

    @Test
    void rulesInBothConfigAndConfigFileAreRefusedByTheChartAndByCheck() {
        String file = "configFile: '{version: 1, rules: []}'\n";
        String both = "--values=" + Scratch.file("values.yaml", file + "config: {safety: {maxNodes: 0}}");
        String copied = "--values="
                + Scratch.file(
                        "values.yaml",
                        Scratch.read(Chart.PATH.resolve("values.yaml")).replace("configFile: \"\"\n", file));

        assertThat(List.of(template(both), Launch.withoutCloud().run("check", both)))
                .allSatisfy(result -> {
                    assertThat(result.exit()).isNotZero();
                    assertThat(result.err()).contains("both config and configFile are set");
                });
        assertThat(template(both, "--set=config=null").check()).contains("rules: []");
        assertThat(template(copied).check()).contains("rules: []");
        assertThat(Launch.withoutCloud().run("check", copied).check()).contains("0 rules");
    }

    @Test
    void theReleaseLimitIsRefusedUnlessItIsTheOneThatHelmStoredByItself() {
        assertThat(template("--set=controller.releaseLimit=5").err()).contains("releaseLimit");
        assertThat(template("--set=mode=controller,controller.releaseLimit=10%").check())
                .doesNotContain("release-limit");
    }
}
