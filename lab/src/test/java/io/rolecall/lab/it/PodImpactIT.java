package io.rolecall.lab.it;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.FakeServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which pods a plan says are evicted or stranded. */
class PodImpactIT extends FleetScene {
    private static final String HEAD = "version: 1\npermit: {effects: [NoSchedule, NoExecute]}\n";

    /** Each pod may run only in this test's fleet. */
    private void pod(String name, LabNode on, String metadata, String moreSelector, String tolerations) {
        admin().create(release.pods(), """
                {"metadata": {%s "name": "%s-%s"},
                 "spec": {"nodeName": "%s", "serviceAccountName": "rolecall", "nodeSelector": {%s "fleet": "%s"}, "tolerations": [%s],
                          "containers": [{"name": "c", "image": "i"}]}}
                """.formatted(
                        metadata, name, fleet, on.name(), moreSelector, fleet, tolerations));
    }

    private Map<String, String> fates(String rules, String... arguments) {
        return json(operator().rules(HEAD + rules).flags(arguments).run("plan", "-o", "json"))
                .path("pods")
                .valueStream()
                .filter(pod -> Json.text(pod, "name").endsWith(fleet))
                .collect(toMap(
                        pod -> Json.text(pod, "name").replaceAll(".*/|-" + fleet, ""),
                        pod -> (pod.path("evicted").asBoolean() ? "evicted" : "runs")
                                + (pod.path("stranded").asBoolean() ? ", stranded" : "")));
    }

    @Test
    void aNodeThatGetsTheSameTaintIsNoHomeEvenIfThePlanIsNotShowingIt() {
        LabNode first = machine("gpu");
        machine("gpu");
        pod("plain", first, "", "", "");
        pod("tolerant", first, "", "", "{\"operator\": \"Exists\"}");
        pod(
                "patient",
                first,
                "",
                "",
                "{\"operator\": \"Exists\", \"effect\": \"NoExecute\", \"tolerationSeconds\": 60}");
        String rules = "rules: [{name: t, when: {tags: {node-role: gpu}}, taints: [\"" + ROLE + "gpu:NoExecute\"]}]";
        Map<String, String> stranded = Map.of("plain", "evicted, stranded", "patient", "evicted");

        assertThat(fates(rules, "--all")).isEqualTo(stranded);
        assertThat(fates(rules, "--node", first.name())).isEqualTo(stranded);
        assertThat(fates(rules, "-l", "kubernetes.io/hostname=" + first.name())).isEqualTo(stranded);
        assertThat(operator().rules(HEAD + rules).run("plan", selector).check())
                .containsSubsequence(
                        "evicted or stranded",
                        "plain-" + fleet + " is evicted, and would have no other node",
                        "+ taint",
                        "2 evicted and 1 stranded");

        LabNode spare = machine("worker");
        assertThat(fates(rules, selector)).containsEntry("plain", "evicted");
        admin().kubectl("cordon", spare.name()).check();
        assertThat(fates(rules, selector)).isEqualTo(stranded);
    }

    @Test
    void aDaemonSetsAffinityCountsThoughItsPodsNameOnlyTheirNode() {
        LabNode old = machine("web");
        apply("version: 1\n" + ROLE_RULE, old, "db");
        String affinity =
                "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}";
        admin().apply("""
                {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: %1$s, namespace: rolecall}, spec: {selector: {matchLabels: {a: b}},
                 template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}], %3$s}}}}
                ---
                {apiVersion: v1, kind: Pod,
                 metadata: {name: daemon-%1$s, namespace: rolecall, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: %1$s, uid: "1"}]},
                 spec: {nodeName: %2$s, serviceAccountName: rolecall, containers: [{name: c, image: i}], %4$s}}
                """.formatted(
                        fleet,
                        old.name(),
                        affinity.formatted("{matchExpressions: [{key: " + ROLE + "db, operator: Exists}]}"),
                        affinity.formatted(
                                "{matchFields: [{key: metadata.name, operator: In, values: [" + old.name() + "]}]}")));
        machine("db");

        assertThat(fates(ROLE_RULE, selector)).isEqualTo(Map.of("daemon", "evicted, stranded"));

        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(call -> call.path().endsWith("/daemonsets"), FakeServer.ALWAYS, ApiProxy.status(403, "forbidden"));
        for (String scope : List.of(selector, "--node=" + old.name())) {
            assertThat(operator()
                            .env(
                                    "KUBECONFIG",
                                    admin().access().through(proxy).kubeconfig().toString())
                            .run("plan", scope)
                            .check())
                    .contains("these credentials may not list DaemonSets");
        }
    }

    @Test
    void aRefusalToListTheOtherNodesIsNotBlamedOnThePods() {
        LabNode only = machine("gpu");
        pod("plain", only, "", "", "");
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(
                call -> call.path().endsWith("/nodes")
                        && call.parameter("fieldSelector").isEmpty(),
                FakeServer.ALWAYS,
                ApiProxy.status(403, "forbidden"));

        assertThat(operator()
                        .env(
                                "KUBECONFIG",
                                admin().access().through(proxy).kubeconfig().toString())
                        .rules(GPU_RULES)
                        .run("plan", "--node", only.name())
                        .check())
                .contains("may not list the other Nodes")
                .doesNotContain("may not list pods");
    }

    @Test
    void losingALabelThatAPodSelectsCountsAndANodeThatGainsItIsAHome() {
        LabNode old = machine("web");
        apply("version: 1\n" + ROLE_RULE, old, "db");
        String needsDb = "\"" + ROLE + "db\": \"\",";
        pod("database", old, "", needsDb, "");
        pod(
                "daemon",
                old,
                "\"ownerReferences\": [{\"apiVersion\": \"apps/v1\", \"kind\": \"DaemonSet\", \"name\": \"d\", \"uid\": \"1\"}],",
                needsDb,
                "");
        pod("indifferent", old, "", "", "");

        assertThat(fates(ROLE_RULE, selector))
                .isEqualTo(Map.of("database", "runs, stranded", "daemon", "evicted, stranded"));
        assertThat(operator().run("plan", "--node", old.name()).check())
                .contains("Pods that the changes affect", "stops matching its selector");

        machine("db");
        assertThat(fates(ROLE_RULE, selector)).containsEntry("database", "runs");
    }
}
