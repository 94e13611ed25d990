package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The operator's commands, against a real apiserver. */
class OperatorIT extends Scene {
    private static final String TAINT_RULES =
            "version: 1\nrules: [{name: dedicate, roles: $(tags.node-role), taints: \"" + ROLE
                    + "ci=true:NoSchedule\"}]";

    private void pod(String name, String spec) {
        admin().create(
                        release.pods(),
                        "{\"metadata\": {\"name\": \"%s-%s\"}, \"spec\": {%s \"nodeName\": \"%s\", \"serviceAccountName\": \"rolecall\", \"containers\": [{\"name\": \"c\", \"image\": \"i\"}]}}"
                                .formatted(name, node.name(), spec, node.name()));
    }

    private void runAgentPod(String nodeName, String containerState) {
        release.boundToken(nodeName);
        String name = admin().get(release.pods() + "?labelSelector=node%3D" + nodeName)
                .at("/items/0/metadata/name")
                .asString();
        admin().send(
                        "PATCH",
                        release.pods() + "/" + name + "/status",
                        "{\"status\": {\"containerStatuses\": [{\"name\": \"rolecall\", \"ready\": "
                                + !nodeName.equals("unready") + ", \"state\": {\"" + containerState + "\": {}}}]}}")
                .check();
    }

    @Test
    void planNamesThePodsThatATaintWouldStrandOrSaysThatItMayNotLook() {
        String pool = unique("pool");
        node.register("", Map.of("pool", pool, "disk", "ssd"));
        new LabNode(admin(), unique("spare")).register("", Map.of("pool", pool)).removeTaint(NOT_READY);
        pod("tolerant", "\"tolerations\": [{\"operator\": \"Exists\"}],");
        pod("movable", "\"nodeSelector\": {\"pool\": \"" + pool + "\"},");
        pod(
                "stranded",
                "\"affinity\": {\"nodeAffinity\": {\"requiredDuringSchedulingIgnoredDuringExecution\": {\"nodeSelectorTerms\": [{\"matchExpressions\": [{\"key\": \"disk\", \"operator\": \"Exists\"}]}]}}},");

        String plan = laptop().rules(TAINT_RULES)
                .run("plan", "--node", node.name(), "--tag", "node-role=ci")
                .check();

        assertThat(plan)
                .contains(
                        "movable-" + node.name() + " keeps running for now\n",
                        "stranded-" + node.name() + " keeps running for now, and would have no other node")
                .doesNotContain("tolerant");
        assertThat(launch().rules(TAINT_RULES).run("plan").check()).contains("may not list pods");
        assertThat(writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"yaml", "json"})
    void planReadsWhatKubectlPrintsAndOfflineContactsNothing(String format) {
        node.register("", Map.of("version", "1.10"), GATE);
        launch().run("run", "--once").check();
        Path file = Scratch.file(
                "node",
                admin().kubectl("get", "node", node.name(), "-o", format, "--show-managed-fields")
                        .check());
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        int cloudCalls = aws.calls().size();

        String plan = Launch.on(aws)
                .inPod(node.name(), admin().access().through(proxy))
                .env("LC_ALL", "C")
                .run("plan", "--node-file", file.toString(), "--tag", "node-role=gpu")
                .check();

        assertThat(plan).contains("+ label " + ROLE + "gpu=", "- label " + ROLE + "worker=");
        assertThat(proxy.calls()).isEmpty();
        assertThat(aws.calls()).hasSize(cloudCalls);
    }

    @Quick
    @Test
    void statusTellsTheFourStatesApartAndCleanupUndoesTheAgent() {
        useOwnCluster();
        Map<String, JsonNode> found = new HashMap<>();
        for (String name : List.of("right", "gated", "problem", "crashing", "unseen")) {
            node = new LabNode(admin(), name).register("", Map.of(ROLE + "theirs", ""), GATE);
            found.put(name, node.get().at("/metadata/labels"));
            if (!name.equals("unseen")) {
                runAgentPod(name, name.equals("crashing") ? "waiting" : "running");
            }
            if (name.equals("right")) {
                launch().rules(TAINT_RULES).run("run", "--once").check();
            } else if (name.equals("problem")) {
                aws.tags().put("node-role", "not valid");
                try (RunningAgent agent = launch().start()) {
                    awaitProblem(agent, "not a valid role");
                }
            }
        }

        runAgentPod(new LabNode(admin(), "unready").register("", Map.of()).name(), "running");

        JsonNode status =
                Json.parseObject(laptop().run("status", "-o", "json").check()).orElseThrow();
        assertThat(status.path("nodes")
                        .valueStream()
                        .map(row -> Json.text(row, "name") + " " + Json.text(row, "state")))
                .containsExactly(
                        "crashing no agent",
                        "gated gated",
                        "problem problem",
                        "right right",
                        "unready problem",
                        "unseen no agent");
        assertThat(laptop().run("status").check()).containsPattern("right +right +theirs,worker +lifted\n");
        assertThat(laptop().run("status", "problem").check()).contains("tag node-role is \"not valid\"");
        assertThat(laptop().run("status", "missing"))
                .isEqualTo(new Shell.Result(1, "", "rolecall: there is no Node missing; see kubectl get nodes\n"));

        assertThat(laptop().run("cleanup", "--all", "--dry-run").check())
                .contains("right: would remove label " + ROLE + "worker=");
        assertThat(new LabNode(admin(), "right").hasRole("worker")).isTrue();
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(call -> ApiProxy.isWrite(call) && call.path().endsWith("/right"), FakeServer.ALWAYS, Reply.drop());
        proxy.fail(call -> call.path().endsWith("/gated"), 2, ApiProxy.status(429, "busy"));
        Shell.Result interrupted = laptop().run(
                        "cleanup",
                        "--all",
                        "--yes",
                        "--kubeconfig",
                        admin().access().through(proxy).kubeconfig().toString());
        assertThat(interrupted.exit()).isEqualTo(1);
        assertThat(interrupted.err())
                .contains(
                        "warning: 4 of these nodes have an agent",
                        "[3/5] problem",
                        "4 of 5 cleaned up",
                        "run cleanup again");
        assertThat(laptop().run("cleanup", "--all", "--yes").err()).contains("1 of 1 cleaned up");
        found.forEach((name, labels) -> {
            LabNode cleaned = new LabNode(admin(), name);
            assertThat(cleaned.get().at("/metadata/labels")).isEqualTo(labels);
            assertThat(cleaned.taints()).containsExactly(NOT_READY);
            assertThat(cleaned.state()).isEmpty();
        });
    }

    @Test
    void cleanupWithAnAdministratorsRightsIsStillBoundedByThePermit() {
        node.register("", Map.of("team", "a"));
        node.annotate(
                "rolecall.io/state",
                "{\"version\":1,\"labels\":{\"team\":{\"rule\":\"x\",\"value\":\"a\",\"previous\":null},\"" + ROLE
                        + "master\":{\"rule\":\"x\",\"value\":null,\"previous\":\"\"}}}");

        Shell.Result result = laptop().run("cleanup", "--yes", "--node", node.name());

        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname", "team");
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("permit does not cover them", "team", ROLE + "master");

        Shell.Result second = laptop().rules("version: 1\npermit: {labels: [team]}\nrules: []")
                .run("cleanup", "--yes", "--node", node.name());
        assertThat(second.exit())
                .as("the control-plane role is still out of reach")
                .isEqualTo(1);
        assertThat(node.labels()).as("the first run kept the record").containsOnlyKeys("kubernetes.io/hostname");
        assertThat(node.state()).contains(ROLE + "master").doesNotContain("team");
    }

    @Test
    void statusPagesThroughFiveThousandNodesWithinASmallHeap() {
        useOwnCluster();
        // About 6 KB each: together they are larger than the heap once parsed.
        String annotations = IntStream.range(0, 40)
                .mapToObj(i -> "\"example.com/a" + i + "\": \"" + "x".repeat(80) + "\"")
                .collect(joining(","));
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            IntStream.range(0, 5000)
                    .forEach(i -> threads.execute(() -> admin().create(
                                    Kube.NODES,
                                    "{\"metadata\": {\"name\": \"n" + i + "\", \"annotations\": {" + annotations
                                            + "}}}")));
        }

        assertThat(laptop().heap(48).run("status").check()).hasLineCount(5001);
        assertThat(Json.parseObject(
                                laptop().heap(48).run("status", "-o", "json").check())
                        .orElseThrow()
                        .path("nodes")
                        .size())
                .isEqualTo(5000);
    }

    @Test
    void planWillNotUseThisMachinesTagsForAnotherMachinesNode() {
        node.register("aws:///us-east-1a/i-0123456789abcdef0", Map.of());

        Shell.Result result = Launch.on(aws)
                .run(
                        "plan",
                        "--node",
                        node.name(),
                        "--kubeconfig",
                        admin().kubeconfig().toString());

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).contains("EC2 does not show").doesNotContain("worker");
    }

    @Test
    void statusAndCleanupAskForSmallerPagesOfLargeNodes() {
        useOwnCluster();
        for (int i = 0; i < 60; i++) {
            new LabNode(admin(), "large-" + i).register().annotate("example.com/padding", "x".repeat(250_000));
        }

        assertThat(laptop().run("status").check()).hasLineCount(61);
        assertThat(laptop().run("cleanup", "--all", "--yes").err()).contains("60 of 60 cleaned up");
    }

    @Test
    void aRulesFileThatIsNotGivenToTheCommandIsPointedOut() {
        File directory = Scratch.file("rolecall.yaml", "version: 1\nrules: []")
                .getParent()
                .toFile();

        assertThat(Shell.run(Launch.withoutCloud().command("check").directory(directory))
                        .err())
                .contains("using the built-in rules", "--config rolecall.yaml");
        assertThat(Launch.withoutCloud().run("check", "rolecall.yaml").err()).contains("goes after --config");
    }
}
