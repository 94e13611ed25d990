package io.rolecall.lab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.daemon.Daemon;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.kubeconfig.ClusterConfig;
import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Many agents in this JVM, each with its own token, connections and watch, on one real apiserver. */
record FleetBench(Release release, int size) {
    private static final int MAX_SIZE = 1000;
    private static final String RULES = """
            version: 1
            cloud: azure
            safety: off
            refresh: {metadata: 10s}
            rules:
              - name: role
                roles: [$(tags.node-role)]
                taints: ["node-role.kubernetes.io/own=$(nodeName):NoSchedule"]
            """;

    void run() {
        if (size > MAX_SIZE) {
            throw new IllegalArgumentException("at most " + MAX_SIZE + " agents");
        }
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.rolecall")).setLevel(Level.ERROR);
        ControlPlane cluster = release.cluster();
        RulesFile file = RulesFile.parse("fleet", RULES.getBytes(UTF_8));
        try (FakeAzure azure = new FakeAzure(Map.of("node-role", "first"));
                ExecutorService threads = Executors.newCachedThreadPool()) {

            List<Environment> pods = IntStream.range(0, size)
                    .mapToObj(i -> pod("fleet-" + i, azure))
                    .toList();
            try {
                Report.header(
                        "nodes",
                        "phase",
                        "all right after, s",
                        "requests per node",
                        "writes per node",
                        "wrong writes",
                        "peak requests in a second");
                Instant cold = Instant.now();
                pods.forEach(pod -> threads.execute(() -> runUntilInterrupted(pod, file)));
                converge("cold start", "first", cold);

                // The tag changes while the apiserver is away, so every agent has a write to make when it returns.
                cluster.killApiserver();
                azure.tags().put("node-role", "second");
                Unchecked.run(() -> Thread.sleep(Duration.ofSeconds(30)));
                Instant restart = Instant.now();
                cluster.startApiserver();
                converge("apiserver restart", "second", restart);
            } finally {
                threads.shutdownNow();
            }
        }
    }

    private Environment pod(String name, FakeAzure azure) {
        new LabNode(release.cluster().admin(), name)
                .register("", Map.of(), LabNode.GATE + ":NoSchedule", "other:NoSchedule");
        Map<String, String> variables = Sandbox.environment(azure);
        variables.putAll(release.agentOn(name).podEnvironment());
        variables.put("NODE_NAME", name);
        return Environment.of(variables);
    }

    private static void runUntilInterrupted(Environment pod, RulesFile file) {
        DaemonOptions options = new DaemonOptions(
                new Mode.Agent(pod.get("NODE_NAME").orElseThrow()),
                false,
                false,
                Optional.empty(),
                Duration.ofMinutes(5),
                Duration.ofMinutes(2),
                true);
        try (Clouds clouds = new Clouds(file.cloud(), pod, Clocks.system());
                ApiServer api = ClusterConfig.find(Optional.empty(), Optional.empty(), pod)
                        .orElseThrow();
                Daemon agent = new Daemon(options, file.rules(), clouds, api)) {
            agent.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void converge(String phase, String role, Instant start) {
        Kube admin = release.cluster().admin();
        Await.until(
                "every node has the role " + role,
                Duration.ofMinutes(5),
                () -> {
                    Unchecked.run(() -> Thread.sleep(500));
                    return admin.get(Kube.NODES + "?limit=1&labelSelector=!" + LabNode.ROLE + role)
                            .path("items")
                            .isEmpty();
                },
                () -> "");
        // Long enough for every agent's policy check, and for any write that should not happen.
        Unchecked.run(() -> Thread.sleep(Duration.ofSeconds(15)));
        List<AuditLog.Request> requests = release.cluster().audit().all().stream()
                .filter(request ->
                        request.at().isAfter(start) && !request.node().isEmpty())
                .toList();
        List<AuditLog.Request> writes =
                requests.stream().filter(AuditLog.Request::isWrite).toList();
        List<AuditLog.Request> landed =
                writes.stream().filter(write -> write.status() == 200).toList();
        long wrong = writes.stream()
                        .filter(write -> !write.name().equals(write.node()))
                        .count()
                + Math.max(0, landed.size() - size)
                + admin.get(Kube.NODES)
                        .path("items")
                        .valueStream()
                        .filter(node -> !isExactly(node, role))
                        .count();
        Instant last = landed.stream()
                .map(AuditLog.Request::completed)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        long peak = Collections.max(requests.stream()
                .collect(Collectors.groupingBy(request -> request.at().getEpochSecond(), Collectors.counting()))
                .values());
        Report.row(
                size,
                phase,
                Duration.between(start, last).toMillis() / 1e3,
                (double) requests.size() / size,
                (double) landed.size() / size,
                wrong,
                peak);
    }

    private static boolean isExactly(JsonNode node, String role) {
        String name = node.at("/metadata/name").asString();
        Set<String> taints = node.at("/spec/taints")
                .valueStream()
                .map(taint -> Json.text(taint, "key") + "=" + Json.text(taint, "value"))
                .collect(Collectors.toSet());
        return Json.strings(node.at("/metadata/labels"))
                        .equals(Map.of("kubernetes.io/hostname", name, LabNode.ROLE + role, ""))
                && taints.equals(Set.of("other=", "node.kubernetes.io/not-ready=", LabNode.ROLE + "own=" + name));
    }
}
