package io.rolecall.lab.it;

import static io.rolecall.lab.it.Chart.object;
import static io.rolecall.lab.it.Chart.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The chart as Argo CD, a pipeline of {@code helm template} and a parent chart use it. */
class GitOpsIT extends Scene {
    private static final String LEVEL = "pod-security.kubernetes.io/enforce";

    @Test
    void theCheckIsAlwaysRenderedAndNeedsNothingThatASyncMakes() {
        JsonNode job = object("Job", Chart.values("""
                mode: controller
                controller: {nodeSelector: {node-role.kubernetes.io/system: "", kubernetes.io/arch: arm64}}
                extraVolumes: [{name: ca, configMap: {name: ca}}]
                extraVolumeMounts: [{name: ca, mountPath: /ca}]
                extraEnv: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}]
                """));
        JsonNode pod = job.at("/spec/template/spec");

        assertThat(Json.strings(job.at("/metadata/annotations"))).containsEntry("helm.sh/hook", "pre-upgrade");
        assertThat(pod.toString()).doesNotContain("serviceAccountName", "configMap", "secret", "priorityClass");
        assertThat(Json.strings(pod.path("nodeSelector"))).containsOnlyKeys("kubernetes.io/os", "kubernetes.io/arch");
        assertThat(pod.findPath("requiredDuringSchedulingIgnoredDuringExecution")
                        .toString())
                .doesNotContain("system");
        assertThat(pod.findPath("preferredDuringSchedulingIgnoredDuringExecution")
                        .toString())
                .contains("system");
    }

    @Test
    void renderedManifestsCanBeAppliedAgainWithOtherRules() {
        String namespace = unique("applied");

        for (String role : List.of("a", "b")) {
            admin().apply(template(
                            "--namespace", namespace, Chart.values("config: {rules: [{name: r, roles: " + role + "}]}"))
                    .check());
        }

        assertThat(admin().get("/apis/batch/v1/namespaces/" + namespace + "/jobs")
                        .path("items"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "rolecall, hostNetwork=true, privileged",
        "default, hostNetwork=true, privileged",
        "rolecall-second, hostNetwork=false, restricted",
        "rolecall, namespace.setPodSecurity=false, ''",
        "platform, hostNetwork=true, ''",
        "platform, hostNetwork=false, ''",
        "platform, namespace.setPodSecurity=true, privileged"
    })
    void theNamespaceGetsALevelOnlyIfItIsRolecallsOwnOrThatIsAskedFor(String namespace, String value, String level) {
        JsonNode metadata =
                object("Namespace", "--namespace", namespace, "--set", value).path("metadata");

        assertThat(Json.text(metadata.path("labels"), LEVEL)).isEqualTo(level);
        assertThat(metadata.path("annotations").toString().contains("Prune=false"))
                .isEqualTo(namespace.equals("platform"));
    }

    @ParameterizedTest
    @CsvSource({
        "rolecall.enabled, true, true",
        "rolecall.enabled, false, false",
        "rolecall.enabled, '\"false\"', false",
        "'', false, false"
    })
    void aParentChartCanTurnItOnAndOff(String condition, String enabled, boolean rendered) {
        Path parent = Scratch.directory("parent");
        Scratch.write(parent.resolve("Chart.yaml"), """
                {apiVersion: v2, name: platform, version: 1.0.0,
                 dependencies: [{name: rolecall, version: "*", condition: "%s"}]}
                """.formatted(condition));
        Scratch.write(parent.resolve("values.yaml"), "{global: {region: eu}, rolecall: {enabled: " + enabled + "}}");
        Shell.output(
                Project.tool("helm"),
                "package",
                Chart.PATH.toString(),
                "-d",
                parent.resolve("charts").toString());

        List<JsonNode> objects = Chart.objects(Shell.output(Project.tool("helm"), "template", parent.toString()));

        assertThat(objects).hasSize(rendered ? Chart.objects(template().check()).size() : 0);
    }

    @Test
    void injectGateIsRefusedOnAClusterThatDoesNotServeItsApi() {
        assertThat(admin().helm(
                                "install",
                                "rolecall",
                                Chart.PATH.toString(),
                                "-n",
                                unique("none"),
                                "--set=injectGate=true")
                        .err())
                .contains("injectGate needs MutatingAdmissionPolicy");
    }

    @ParameterizedTest
    @CsvSource({
        "--api-versions=admissionregistration.k8s.io/v1/MutatingAdmissionPolicy, v1",
        "--kube-version=1.33.2, v1alpha1",
        "--kube-version=1.35.0-eks-1, v1beta1",
        "--kube-version=1.37.0, v1"
    })
    void injectGateUsesTheVersionOfItsApiThatTheClusterHas(String flag, String version) {
        assertThat(Json.text(object("MutatingAdmissionPolicy", flag, "--set=injectGate=true"), "apiVersion"))
                .isEqualTo("admissionregistration.k8s.io/" + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dryRun=true", "mode=controller,controller.replicas=0"})
    void noGateIsInjectedWhileNothingWouldLiftIt(String value) {
        assertThat(template("--set=injectGate=true", "--set", value).check()).doesNotContain("MutatingAdmissionPolicy");
    }

    @Test
    void theCheckCanBePinnedAndAnUpgradesRunsWhereThePodsDo() {
        JsonNode pinned = object(
                        "Job", Chart.values("checkHook: {nodeSelector: {pool: system}, tolerations: [{key: a}]}"))
                .at("/spec/template/spec");

        assertThat(Json.strings(pinned.path("nodeSelector"))).containsOnlyKeys("pool");
        assertThat(pinned.path("tolerations").toString()).isEqualTo("[{\"key\":\"a\"}]");
        assertThat(object("Job").findPath("tolerations").toString()).isEqualTo("[{\"operator\":\"Exists\"}]");
        assertThat(Json.strings(object("Job", "--is-upgrade", "--set=nodeSelector.pool=gpu")
                        .findPath("nodeSelector")))
                .containsEntry("pool", "gpu");
    }

    @Test
    void theOtherModesAccountIsConfinedBeforeASwitchGivesItRights() {
        assertThat(object("ValidatingAdmissionPolicy")
                        .at("/spec/matchConditions/0/expression")
                        .asString())
                .contains(":rolecall\"", ":rolecall-controller\"");
    }

    @Test
    void noObjectWaitsForAnotherInAWaveSoABadRolloutCanBeReverted() {
        assertThat(template("--set=injectGate=true", "--kube-version=1.37.0").check())
                .contains("MutatingAdmissionPolicyBinding")
                .doesNotContain("sync-wave");
    }

    @Test
    void theApiserverAddsNothingToAPolicysConstraintsThatCouldBeTakenForADifference() {
        JsonNode mutating = object("MutatingAdmissionPolicy", "--set=injectGate=true", "--kube-version=1.37.0")
                .at("/spec/matchConstraints");
        assertThat(mutating.propertyNames()).contains("matchPolicy", "namespaceSelector", "objectSelector");
        assertThat(Chart.objects(template().check()))
                .filteredOn(each -> Json.text(each, "kind").equals("ValidatingAdmissionPolicy"))
                .hasSize(3)
                .allSatisfy(policy -> assertThat(
                                admin().get("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/"
                                                + policy.at("/metadata/name").asString())
                                        .at("/spec/matchConstraints"))
                        .isEqualTo(policy.at("/spec/matchConstraints")));
    }

    @Test
    void onOpenShiftNoPodNamesAUserAndOnlyRolecallsOwnAccountNeedsTheHostsNetwork() {
        String values = "--set=fixedUser=false,grantSCC=hostnetwork-v2";
        Release granted = own(Release.fromChart(release.cluster(), unique("openshift"), Chart.PATH, values));
        Function<String, String> review = account -> """
   {"spec": {"user": "system:serviceaccount:%1$s:%2$s", "resourceAttributes": {"namespace": "%1$s", "verb": "use",
    "group": "security.openshift.io", "resource": "securitycontextconstraints", "name": "hostnetwork-v2"}}}
   """.formatted(granted.namespace(), account);

        assertThat(granted.manifests()).contains("runAsNonRoot: true").doesNotContain("runAsUser", "runAsGroup");
        assertThat(Stream.of("rolecall", "default")
                        .map(account -> admin().create(
                                        "/apis/authorization.k8s.io/v1/subjectaccessreviews", review.apply(account))
                                .at("/status/allowed")
                                .asBoolean()))
                .containsExactly(true, false);
        assertThat(object("Job", values).findPath("hostNetwork").asString()).isEqualTo("false");
        assertThat(template("--set=grantSCC=hostnetwork-v2").err()).contains("set fixedUser=false");
    }
}
