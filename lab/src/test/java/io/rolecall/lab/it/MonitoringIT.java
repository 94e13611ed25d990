package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.LabNode;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The chart's alerts, its PodMonitor and its dashboard, as Prometheus reads them. */
class MonitoringIT extends ControllerScene {
    @ParameterizedTest
    @ValueSource(strings = {"agent", "controller"})
    void eachAlertFiresWhenItShouldAndNotBefore(String mode) {
        Promtool promtool = new Promtool(mode);
        String cases = Scratch.read(Project.path("lab/src/test/resources/alerts/" + mode + ".yaml"));

        String ofRoles = Scratch.read(Project.path("lab/src/test/resources/alerts/roles.yaml"));

        promtool.assertPasses(cases);
        assertThat(cases + ofRoles).contains(promtool.alerts());
    }

    @Test
    void aPoolThatIsReplacedUnderAnotherRoleHasAnAlertAndOneThatScalesToZeroHasNone() {
        new Promtool("controller").assertPasses(Scratch.read(Project.path("lab/src/test/resources/alerts/roles.yaml")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"agent", "controller"})
    void aRealPrometheusFindsThePodByThePodMonitorAndAnswersEveryQueryOfTheDashboard(String mode) {
        boolean isAgent = mode.equals("agent");
        LabNode served = machine("worker", GATE);
        if (isAgent) {
            useOwnRelease(QUICK + ROLE_RULE);
        } else {
            release = installed();
        }
        Access access = release.agentOn(served.name());
        RunningAgent process =
                isAgent ? start(Launch.on(aws).inPod(served.name(), access)).awaitReady() : run(controller(GPU_RULES));
        String values =
                "--set=podMonitor.enabled=true,dashboard.enabled=true,mode=%s,port=%d".formatted(mode, process.port());
        int port = startPrometheus(Chart.object("PodMonitor", values));

        assertThat(dashboard(values).path("panels"))
                .allSatisfy(panel -> assertThat(panel.findValuesAsString("instant"))
                        .containsOnly(String.valueOf(Json.text(panel, "type").equals("stat"))));
        List<String> queries = dashboard(values).findValuesAsString("expr");
        assertThat(queries)
                .hasSizeGreaterThan(10)
                .allSatisfy(expression -> Await.until(
                        "there is a result for " + expression,
                        () -> query(port, expression).isObject()));
        assertThat(query(port, "rolecall_ready").at("/value/1").asString()).isEqualTo("1");
        assertThat(query(port, "rolecall_rule_nodes{rule=\"role-tag\"}")
                        .at("/value/1")
                        .asString())
                .isEqualTo("1");
        assertThat(query(port, "rolecall_problems").at("/metric/node").asString(""))
                .isEqualTo(isAgent ? served.name() : "");
        assertThat(process.probe("/metrics").body().lines())
                .as("the text of a tag, which shows only as a role")
                .filteredOn(line -> line.contains("\"worker\""))
                .containsExactly("rolecall_role_nodes{role=\"worker\"} 1.0");
    }

    private JsonNode dashboard(String values) {
        JsonNode configMap = Chart.objects(Chart.template(
                                values, "--namespace=" + release.namespace(), "--show-only=templates/dashboard.yaml")
                        .check())
                .getFirst();
        assertThat(Json.strings(configMap.at("/metadata/labels"))).containsEntry("grafana_dashboard", "1");
        return Json.parseObject(configMap.path("data").iterator().next().asString())
                .orElseThrow();
    }

    /** Has it scrape the release's one pod, and gives its port. */
    private int startPrometheus(JsonNode podMonitor) {
        String pod = admin().get(release.pods()).at("/items/0/metadata/name").asString();
        admin().send("PATCH", release.pods() + "/" + pod + "/status", "{\"status\": {\"podIP\": \"127.0.0.1\"}}")
                .check();
        // The Prometheus Operator only adds the namespace, and turns these fields' names into snake case.
        ArrayNode relabelings = (ArrayNode) podMonitor.at("/spec/podMetricsEndpoints/0/relabelings");
        relabelings
                .addObject()
                .put("targetLabel", "namespace")
                .putArray("sourceLabels")
                .add("__meta_kubernetes_namespace");
        Path configuration = Scratch.file("prometheus.yaml", """
            scrape_configs:
              - job_name: rolecall
                scrape_interval: 2s
                kubernetes_sd_configs: [{role: pod, kubeconfig_file: %s, namespaces: {names: [%s]}}]
                relabel_configs: %s
            """.formatted(
                        admin().kubeconfig(),
                        release.namespace(),
                        Json.write(relabelings)
                                .replace("sourceLabels", "source_labels")
                                .replace("targetLabel", "target_label")));
        int port = Ports.free();
        Child prometheus = own(new Child(new ProcessBuilder(
                Project.tool("prometheus"),
                "--config.file=" + configuration,
                "--storage.tsdb.path=" + Scratch.directory("tsdb"),
                "--web.listen-address=127.0.0.1:" + port)));
        Await.until(
                "Prometheus has a sample", () -> query(port, "rolecall_ready").isObject(), prometheus::err);
        return port;
    }

    /** The first series of the result. */
    private static JsonNode query(int port, String expression) {
        String path = "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8);
        return Json.parseObject(RunningAgent.probe(port, path).body())
                .orElseGet(Json::object)
                .at("/data/result/0");
    }
}
