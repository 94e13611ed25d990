package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Await;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Installs the values of docs/production.md with real Helm, and checks what that page says of each. */
class ProductionIT extends FleetScene {
    private static final String DB_TAINT = ROLE + "db=true:NoSchedule";

    private final String example =
            Example.on(Path.of("docs/production.md")).getFirst().text();
    private HelmRelease helm;

    @BeforeEach
    void startAClusterWithAPrometheus() {
        helm = new HelmRelease(
                own(new ControlPlane(
                        "--feature-gates=MutatingAdmissionPolicy=true",
                        "--runtime-config=admissionregistration.k8s.io/v1beta1=true")),
                "rolecall");
        release = helm.release();
        Map.of("Prometheus", "prometheuses", "PodMonitor", "podmonitors", "PrometheusRule", "prometheusrules")
                .forEach((kind, plural) -> admin().define("monitoring.coreos.com", kind, plural, "Namespaced"));
        admin().apply("""
                apiVersion: monitoring.coreos.com/v1
                kind: Prometheus
                metadata: {name: main, namespace: default}
                spec:
                  ruleNamespaceSelector: {}
                  ruleSelector: {matchLabels: {release: kube-prometheus-stack}}
                  podMonitorNamespaceSelector: {}
                  podMonitorSelector: {matchLabels: {release: kube-prometheus-stack}}
                """);
    }

    private void install(String values) {
        helm.deploy(Chart.PATH, Chart.values(values));
        Await.until(
                "new nodes are gated",
                () -> admin().create(
                                Kube.NODES + "?dryRun=All",
                                "{\"metadata\": {\"name\": \"probe\", \"labels\": {\"kubernetes.io/os\": \"linux\"}}}")
                        .toString()
                        .contains(LabNode.GATE));
    }

    private LabNode join(String role) {
        return new LabNode(admin(), unique(role)).registerReady("", Map.of("kubernetes.io/os", "linux"));
    }

    private RunningAgent agentOn(LabNode target, String role) {
        return start(helm.agent(target, own(new FakeAws(Map.of("node-role", role)))));
    }

    @Test
    void aNewNodeIsGatedUntilItHasAListedRoleAndPrometheusLoadsTheAlerts() {
        install(example);
        LabNode database = join("db");
        LabNode misspelt = join("wbe");
        assertThat(List.of(database, misspelt)).allMatch(LabNode::isGated);

        agentOn(database, "db").awaitReady();
        agentOn(misspelt, "wbe")
                .await(
                        "the problem is recorded",
                        () -> misspelt.problems().toString().contains("web"));

        assertThat(database.hasRole("db")).isTrue();
        assertThat(database.taints()).containsExactly(DB_TAINT);
        assertThat(misspelt.isGated()).isTrue();
        assertThat(misspelt.hasRole("wbe")).isFalse();
        assertThat(operator().run("doctor", "--installed").out())
                .contains("default/main would load the alerts", "default/main would scrape the pods");
    }

    @Test
    void theListedIdApprovesTheTaintOnEveryRunningDatabaseNode() {
        // A node is young for ten minutes, and would get the taint at once even with no approval.
        String approved = example.replace("  safety:\n", "  safety:\n    minNodeAge: 0s\n");
        install(approved.substring(0, approved.indexOf("    - name: dedicated-db")));
        List<LabNode> databases = List.of(join("db"), join("db"), join("db"));
        databases.forEach(each -> agentOn(each, "db").awaitReady().child().terminate());
        String unapproved = Scratch.file("values.yaml", approved.replaceFirst("approved: .*", "approved: []"))
                .toString();
        String id = example.replaceFirst("(?s).*approved: \\[(.*?)].*", "$1");
        assertThat(operator()
                        .run(
                                "plan",
                                "--values",
                                unapproved,
                                "--node",
                                databases.getFirst().name(),
                                "--tag",
                                "node-role=db")
                        .check())
                .contains(id);

        install(approved);

        for (LabNode each : databases) {
            agentOn(each, "db").await("it has the taint", () -> each.taints().contains(DB_TAINT));
        }
    }
}
