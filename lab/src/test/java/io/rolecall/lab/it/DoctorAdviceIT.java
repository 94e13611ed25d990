package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What doctor says of installs that would start, and then do harm or nothing. */
class DoctorAdviceIT extends DoctorScene {
    private static final String TAINTING =
            "version: 1\n" + ROLE_RULE + "  - {name: dedicated, when: {roles: gpu}, taints: [\"" + GPU_TAINT + "\"]}\n";

    private static List<String> named(String name, List<String> checks) {
        return checks.stream().filter(check -> check.startsWith(name + " ")).toList();
    }

    @Test
    void rulesThatWouldTakeARoleAwayAreWarnedOfWithoutShowingAnyOtherTag() {
        inPool("web", instance -> instance.tags.put("node-roles", "UNUSED")).label(ROLE + "web", "");

        List<String> checks = checks(operator().rules("""
                version: 1
                rules:
                  - {name: sweep, removeLabels: ["node-role.kubernetes.io/*"]}
                  - {name: role, roles: $(tags.node-rolez)}
                """));

        assertThat(named("plan", checks))
                .allMatch(check -> check.startsWith("plan warn"))
                .anyMatch(check ->
                        check.contains("take the role web") && check.contains("no node that they serve would have it"))
                .anyMatch(check -> check.contains("no machine has its tag node-rolez"));
        assertThat(checks.toString()).doesNotContain("UNUSED", "node-roles");
    }

    @Test
    void aControllerThatCouldBindNoNodeFails() {
        inPool("web");

        assertThat(
                        failure(
                                withValues(
                                        "mode: controller\nconfig: {version: 1, verify: {instances: {tags: {cluster: other}}}, rules: [{name: r, roles: $(tags.node-role)}]}")))
                .contains("cannot be decided on any node", "verify.instances");
    }

    @Test
    void autoModeAndOpenShiftAreNamed() {
        LabNode auto = inPool("web", instance -> instance.tagsInImds = false);
        auto.label("eks.amazonaws.com/compute-type", "auto");
        inPool("infra").annotate("machineconfiguration.openshift.io/currentConfig", "rendered-worker-1");

        assertThat(checks(operator()))
                .anyMatch(check -> check.startsWith("node-identity warn") && check.contains("Auto Mode"))
                .anyMatch(check -> check.startsWith("platform warn") && check.contains("MachineConfigPool"));
        assertThat(withValues("serviceAccount: {annotations: {eks.amazonaws.com/role-arn: a}}"))
                .noneMatch(check -> check.contains("Auto Mode"));
        assertThat(withValues("mode: controller")).anyMatch(check -> check.contains("tolerateEveryNoExecute"));
        assertThat(withValues("mode: controller\ncontroller: {tolerateEveryNoExecute: false}"))
                .noneMatch(check -> check.contains("tolerateEveryNoExecute"));
    }

    @Test
    void poolsThatDifferOnlyByZoneShouldGetTheSameRoles() {
        Stream.of("web-1a", "web-1b").forEach(this::inPool);

        assertThat(named("platform", checks(operator())))
                .singleElement()
                .asString()
                .contains("web-1a", "would not balance");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | serviceAccount: {annotations: {azure.workload.identity/client-id: a}} | fail | azure.workload.identity/use
            0 | serviceAccount: {annotations: {azure.workload.identity/client-id: a}}, podLabels: {azure.workload.identity/use: "true"} | pass | an identity
            2 | port: 9790                                   | fail | several managed identities
            2 | extraEnv: [{name: AZURE_CLIENT_ID, value: a}] | pass | an identity
            1 | hostNetwork: false                           | warn | AKS can close IMDS
            """)
    void onAzureAnIdentityCountsOnlyIfTheAgentWouldGetItsToken(
            int identities, String values, String result, String message) {
        FakeAzure azure = own(new FakeAzure(Map.of("node-role", "web")));
        azure.hasIdentity = identities > 0;
        azure.userIdentities = identities;
        member(unique("vm"), azure.providerId()).label("kubernetes.azure.com/agentpool", "web");

        List<String> checks = checks(
                Launch.on(azure).env("KUBECONFIG", admin().kubeconfig().toString()),
                Chart.values("{config: {version: 1, azure: {tags: api}, rules: [{name: r, roles: $(tags.node-role)}]}, "
                        + values + "}"));

        assertThat(named("node-identity", checks))
                .singleElement()
                .asString()
                .startsWith("node-identity " + result)
                .contains(message);
    }

    @Test
    void underGkesWorkloadIdentityAnAgentNeedsTheHostsNetwork() {
        FakeGce gce = own(new FakeGce(Map.of("node-role", "web"), true));
        member(gce.self.name, gce.providerId()).label("iam.gke.io/gke-metadata-server-enabled", "true");
        Launch caller = Launch.awayFrom(gce)
                .env("GOOGLE_APPLICATION_CREDENTIALS", FakeGce.loginFile().toString())
                .env("KUBECONFIG", admin().kubeconfig().toString());

        assertThat(failure(checks(caller, Chart.values("hostNetwork: false")))).contains("Workload Identity");
    }

    @Test
    void aTaintWithNoGateIsWarnedOfUntilANewNodeHasComeWithOne() {
        LabNode old = inPool("gpu");
        old.label("eks.amazonaws.com/nodegroup", "gpu");
        assertThat(named("gate", checks(operator().rules(TAINTING))))
                .singleElement()
                .asString()
                .contains("warn", "a pod can land first", "node group's taints");

        admin().delete(old.path());
        LabNode next = inPool("gpu");
        next.addTaint(GATE);
        useOwnRelease(TAINTING);
        apply(TAINTING, next, "gpu");

        assertThat(next.isGated()).isFalse();
        assertThat(named("gate", checks(operator().rules(TAINTING))))
                .singleElement()
                .asString()
                .startsWith("gate pass");
    }

    @Test
    void karpentersNodePoolsShowWhetherTheyHaveTheGate() {
        admin().define("karpenter.sh", "NodePool", "nodepools", "Cluster");
        Map.of("gated", LabNode.GATE, "open", "other").forEach((pool, key) -> {
            inPool("gpu").label("karpenter.sh/nodepool", pool);
            admin().apply(
                            "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}, spec: {template: {spec: {startupTaints: [{key: %s}]}}}}"
                                    .formatted(pool, key));
        });

        assertThat(named("gate", checks(operator().rules(TAINTING))))
                .singleElement()
                .asString()
                .contains("1 pool (open)", "startupTaints");
    }

    @Test
    void theAlertsCountOnlyIfAPrometheusSelectsThem() {
        inPool("web");
        Map.of("Prometheus", "prometheuses", "PodMonitor", "podmonitors", "PrometheusRule", "prometheusrules")
                .forEach((kind, plural) -> admin().define("monitoring.coreos.com", kind, plural, "Namespaced"));
        admin().apply("""
                apiVersion: monitoring.coreos.com/v1
                kind: Prometheus
                metadata: {name: main, namespace: default}
                spec:
                  ruleNamespaceSelector: {}
                  ruleSelector: {matchLabels: {release: stack}}
                  podMonitorSelector: {}
                """);

        assertThat(named("alerts", withValues("{alerts: {enabled: true}, podMonitor: {enabled: true}}")))
                .satisfiesExactly(
                        check -> assertThat(check)
                                .contains("warn: no Prometheus would load the alerts", "stack", "alerts.labels"),
                        check -> assertThat(check)
                                .contains("warn: no Prometheus would scrape the pods", "podMonitorNamespaceSelector"));
        release = own(Release.fromChart(
                cluster, namespace, Chart.PATH, "--set=alerts.enabled=true,alerts.labels.release=stack"));
        assertThat(named("alerts", checks(operator(), "--installed")))
                .containsExactly("alerts pass: the Prometheus default/main would load the alerts");
    }
}
