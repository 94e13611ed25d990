package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.rolecall.command.doctor.Setup;
import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Models;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What doctor finds before an install. */
class DoctorIT extends DoctorScene {
    @Quick
    @Test
    void aSoundClusterPassesEveryCheckAndOnlyTheChartsQuotaLetsItsPodsIn() {
        inPool("web");
        assertThat(checks(operator()))
                .hasSize(10)
                .allMatch(check -> check.contains(" pass: "))
                .anyMatch(check -> check.contains("which the chart makes"));
        assertThat(failure(withValues("resourceQuota: {enabled: false}")))
                .contains("insufficient quota", "resourceQuota.enabled=true");
        assertThat(admin().send("GET", "/api/v1/namespaces/" + namespace, "").status())
                .isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{fixedUser: false, hostNetwork: false, port: 1234, priorityClassName: mine, nodeSelector: {pool: a}, tolerations: [{key: a, operator: Exists}], affinity: null, livenessProbe: {enabled: false}}",
                "{image: {repository: a/b, tag: 7, pullPolicy: Always}, imagePullSecrets: [{name: s}], podLabels: {a: b}, commonLabels: {a: c, d: e}, podAnnotations: {f: g}, resources: {limits: {cpu: 1}}}",
                "{serviceAccount: {name: mine}, extraEnv: [{name: A, value: b}], extraVolumes: [{name: v, hostPath: {path: /a}}], extraVolumeMounts: [{name: v, mountPath: /a}], image: {digest: \"sha256:0000000000000000000000000000000000000000000000000000000000000000\"}}",
                "{mode: controller, controller: {resources: {requests: {cpu: 1}}}}"
            })
    void thePodThatIsTriedIsTheOneThatTheChartWouldMake(String values) {
        Setup setup = Setup.ofValues("rolecall", RulesFile.builtIn(), Optional.of(Scratch.file("values.yaml", values)));
        String rendered = Stream.of(Chart.template(Chart.values(values)).check().split("\n---\n", -1))
                .filter(object -> object.matches("(?s).*\nkind: (DaemonSet|Deployment)\n.*"))
                .findFirst()
                .orElseThrow();
        JsonNode chart = Models.toJson(Models.from(
                new YamlFile("chart", rendered.getBytes(UTF_8)).typedAsHelm().at("/spec/template"),
                PodTemplateSpec.class));
        JsonNode tried = Models.toJson(
                new PodTemplateSpec(setup.pod().metadata(), setup.pod().spec()));

        for (JsonNode pod : List.of(tried, chart)) {
            ((ObjectNode) pod.at("/spec/containers/0"))
                    .remove(setup.isController() ? List.of("args", "env") : List.of("args"));
            // The chart adds to the controller's, so that it outlives its own mistakes.
            ((ObjectNode) pod.path("spec"))
                    .remove(setup.isController() ? List.of("tolerations", "affinity") : List.of())
                    .removeNulls();
        }
        assertThat(tried).isEqualTo(chart);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extraEnv: {A: b}                            | extraEnv is a map, but must be a list
            hostNetwrok: false                          | did you mean "hostNetwork"?
            mdoe: controller                            | did you mean "mode"?
            mode: Controller                            | must be "agent" or "controller"
            port: 70000                                 | port is 70000, but must be at most 65535
            hostNetwork: "no"                           | must be true or false
            controller: {replicas: [2]}                 | controller.replicas is a list
            tolerations: [{tolerationSeconds: forever}] | spec.tolerations.tolerationSeconds
            """)
    void valuesThatHelmOrTheApiserverWouldRefuseAreNamed(String values, String message) {
        Shell.Result result = operator().run("doctor", Chart.values(values));

        assertThat(result.err()).contains(message).doesNotContain("Exception");
        assertThat(result.exit()).isEqualTo(2);
        assertThat(Chart.template(Chart.values(values)).exit() != 0)
                .as("Helm refuses it")
                .isEqualTo(!values.startsWith("tolerations"));
    }

    @Test
    void podSecurityRefusesTheHostsNetworkAndNothingElse() {
        inPool("web", instance -> instance.hopLimit = 2);
        createNamespace("\"pod-security.kubernetes.io/enforce\": \"restricted\"");

        assertThat(failure(withValues("{}")))
                .startsWith("pod-admission")
                .contains("violates PodSecurity", "enforce=privileged");
        assertThat(withValues("hostNetwork: false")).allMatch(check -> !check.contains(" fail: "));
    }

    @Test
    void aQuotaMustHaveRoomForAPodOnEveryNode() {
        Stream.of("a", "b", "c").forEach(this::inPool);
        createNamespace("");
        admin().create("/api/v1/namespaces/" + namespace + "/resourcequotas", """
                {"metadata": {"name": "small"}, "spec": {"hard": {"pods": "2"},
                 "scopeSelector": {"matchExpressions": [{"scopeName": "PriorityClass", "operator": "In", "values": ["system-node-critical"]}]}}}
                """);
        count("small");

        assertThat(failure(withValues("{}"))).contains("small has room for 2 more pods, and Rolecall needs 3");
        assertThat(withValues("priorityClassName: \"\"")).allMatch(check -> !check.contains(" fail: "));
        assertThat(failure(withValues("priorityClassName: unknown"))).contains("no PriorityClass");
    }

    @Test
    void aPortThatAnotherPodHasOnTheHostsNetworkIsNamed() {
        LabNode taken = inPool("web");
        inPool("web");
        admin().send("POST", "/api/v1/namespaces/default/serviceaccounts", "{\"metadata\": {\"name\": \"other\"}}");
        admin().create("/api/v1/namespaces/default/pods", """
                {"metadata": {"name": "exporter"}, "spec": {"nodeName": "%s", "hostNetwork": true, "serviceAccountName": "other",
                 "containers": [{"name": "c", "image": "i", "ports": [{"containerPort": 9790}]}]}}
                """.formatted(taken.name()));

        assertThat(failure(withValues("{}")))
                .contains("port 9790 is taken on 1 node (" + taken.name() + ")", "default/exporter");
        assertThat(withValues("port: 9791")).allMatch(check -> !check.contains(" fail: "));
    }

    @Test
    void valuesThatTheClusterCannotServeOrPlaceFail() {
        inPool("web");
        assertThat(failure(withValues("injectGate: true"))).contains("MutatingAdmissionPolicy", "injectGate=false");
        assertThat(failure(withValues("alerts: {enabled: true}"))).contains("Prometheus Operator");
        assertThat(failure(withValues("nodeSelector: {pool: none}"))).contains("match none of the 1 node");

        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(
                call -> call.path().equals("/version"),
                FakeServer.ALWAYS,
                Reply.json(200, Json.object().put("gitVersion", "v1.29.8-eks-a737599")));
        assertThat(failure(checks(operator()
                        .env(
                                "KUBECONFIG",
                                admin().access().through(proxy).kubeconfig().toString()))))
                .contains("older than 1.30");
    }

    @Test
    void aChangeThatAPolicyRefusesFailsWithItsNode() {
        LabNode guarded = inPool("web");
        inPool("db");
        own(new DenyingPolicy(guarded, "false"));

        assertThat(failure(checks(operator())))
                .startsWith("changes")
                .contains(guarded.name(), ROLE + "web", "not here");
        assertThat(guarded.hasRole("web")).isFalse();
    }

    @Test
    void onAwsEachPoolThatCouldNotReadItsTagsIsNamedWithItsCause() {
        inPool("fine", instance -> instance.hasInstanceProfile = false);
        inPool("api", instance -> instance.tagsInImds = false);
        LabNode off = inPool("off", instance -> instance.hasImds = false);
        LabNode nobody = inPool("nobody", instance -> instance.tagsInImds = instance.hasInstanceProfile = false);

        assertThat(withValues("{}"))
                .filteredOn(check -> check.startsWith("node-identity"))
                .satisfiesExactlyInAnyOrder(
                        check -> assertThat(check).contains("pass: the metadata service", "(fine)"),
                        check -> assertThat(check)
                                .contains(
                                        "pass: there is an identity",
                                        "(api)",
                                        "does not show whether it has ec2:DescribeInstances"),
                        check -> assertThat(check).contains("fail: in the pool off", off.name(), "IMDS is turned off"),
                        check -> assertThat(check)
                                .contains("fail: in the pool nobody", nobody.name(), "no instance profile"));
        admin().delete(off.path());
        assertThat(withValues("serviceAccount: {annotations: {eks.amazonaws.com/role-arn: a}}"))
                .noneMatch(check -> check.contains(" fail: "));
        assertThat(withValues("hostNetwork: false"))
                .filteredOn(check -> check.contains("the hop limit"))
                .hasSize(3);
    }

    @Test
    void onAzureAnIdentityMattersOnlyWhereTheRulesNeedTheApi() {
        FakeAzure azure = own(new FakeAzure(Map.of("node-role", "web")));
        azure.hasIdentity = false;
        LabNode machine = member(unique("vm"), azure.providerId());
        Supplier<Launch> caller =
                () -> Launch.on(azure).env("KUBECONFIG", admin().kubeconfig().toString());

        assertThat(checks(caller.get())).allMatch(check -> check.contains(" pass: "));
        assertThat(failure(checks(caller.get().rules("version: 1\nazure: {tags: api}\n" + ROLE_RULE))))
                .contains(machine.name(), "no managed identity");
    }

    @ParameterizedTest
    @CsvSource({"'', no service account", "devstorage.read_only, no access scope"})
    void onComputeEngineLabelsNeedAnAccountWithAScope(String scope, String cause) {
        FakeGce gce = own(new FakeGce(Map.of("node-role", "web"), true));
        gce.self.scope = scope;
        gce.self.attributes.put("node-role", "web");
        member(gce.self.name, gce.providerId());
        Supplier<Launch> caller = () -> Launch.awayFrom(gce)
                .env("GOOGLE_APPLICATION_CREDENTIALS", FakeGce.loginFile().toString())
                .env("KUBECONFIG", admin().kubeconfig().toString());

        assertThat(checks(caller.get())).allMatch(check -> check.contains(" pass: "));
        assertThat(failure(checks(caller.get().rules("version: 1\ngce: {tags: [labels]}\n" + ROLE_RULE))))
                .contains(gce.self.name, cause);
    }

    @Test
    void whatTheCallerMayNotDoIsSkippedAndNeverPassed() {
        inPool("web");
        createNamespace("");
        admin().kubectl("create", "clusterrole", namespace, "--verb=list", "--resource=nodes")
                .check();
        admin().kubectl("create", "clusterrolebinding", namespace, "--clusterrole=" + namespace, "--user=viewer")
                .check();

        assertThat(checks(as("nobody")))
                .filteredOn(check -> !check.contains(" skipped: "))
                .map(check -> check.split(" ", -1)[0])
                .containsExactly("rules", "version", "admission-apis");
        assertThat(checks(as("viewer")))
                .filteredOn(check -> check.contains(" skipped: "))
                .map(check -> check.split(" ", -1)[0])
                .containsExactly("pod-admission", "quota", "port", "node-identity", "plan", "changes");
        assertThat(checks(as("viewer").rules("version: 1\nrules: [{name: a, roles: a}]")))
                .anyMatch(check -> check.startsWith("changes skipped: patching Nodes"));
    }

    @Test
    void aSelectorThatMatchesNoNodeOrIsMalformedFailsAndNothingPassesOnNoEvidence() {
        inPool("web");
        inPool("web");
        for (String selector : List.of("pool=none", "a b c")) {
            List<String> checks = withValues("{mode: controller, controller: {selector: " + selector + "}}");

            assertThat(failure(checks)).startsWith("selector");
            assertThat(checks)
                    .filteredOn(check -> check.contains(" skipped: "))
                    .map(check -> check.split(" ", -1)[0])
                    .containsExactly("node-identity", "plan", "changes");
        }
    }

    @Test
    void turningSafetyOffIsAWarning() {
        inPool("web");

        assertThat(checks(operator().rules("version: 1\nsafety: off\n" + ROLE_RULE)))
                .anyMatch(check -> check.matches("rules warn: safety is off.*"));
    }

    @Test
    void aNodeThatCannotBeReadIsNamed() {
        inPool("web");
        LabNode odd = inPool("web");
        admin().send("PATCH", odd.path(), HostileNodeIT.patchOfTooManyLabels()).check();

        assertThat(failure(checks(operator()))).startsWith("nodes").contains(odd.name());
    }

    @Test
    void aListOfTheNodesThatFailsIsOneFailedCheck() {
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(call -> call.path().equals(Kube.NODES), FakeServer.ALWAYS, ApiProxy.status(500, "etcd is slow"));

        assertThat(failure(checks(operator()
                        .env(
                                "KUBECONFIG",
                                admin().access().through(proxy).kubeconfig().toString()))))
                .startsWith("nodes")
                .contains("etcd is slow");
    }

    @Test
    void theControllerNeedsNodesWhoseTaintsItTolerates() {
        Stream.of(inPool("web"), inPool("web")).forEach(each -> each.addTaint("example.com/theirs:NoSchedule"));

        assertThat(withValues("mode: controller"))
                .anyMatch(check -> check.matches("placement warn: .*controller.tolerations.*"));
        assertThat(withValues(
                        "{mode: controller, controller: {tolerations: [{key: example.com/theirs, operator: Exists}]}}"))
                .anyMatch(check -> check.startsWith("placement pass"));
    }
}
