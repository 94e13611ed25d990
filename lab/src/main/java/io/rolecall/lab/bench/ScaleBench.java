package io.rolecall.lab.bench;

import io.rolecall.lab.Ports;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The usual size, and ten times that. */
final class ScaleBench {
    private static final int RUNS = 9;

    private ScaleBench() {}

    static void run(ControlPlane cluster) {
        Report.header(
                "tags from",
                "rules and labels",
                "taints and tags",
                "start, ms",
                "repair, ms",
                "the agent's part, ms",
                "peak VmRSS, MiB",
                "RssAnon, MiB");
        for (int scale : List.of(1, 10)) {
            Release release = Release.withRules(
                    cluster, "scale" + scale, Scratch.file("rules.yaml", "version: 1\n" + rules(scale)));
            for (TagPath path : TagPath.values()) {
                measure(release, path, scale);
            }
        }
    }

    private static String rules(int scale) {
        StringBuilder rules = new StringBuilder("rules:\n");
        for (int i = 0; i < 50 * scale; i++) {
            rules.append("  - {name: rule%d, when: {tags: {tag%d: \"value*\"}}, roles: [%s]"
                    .formatted(i, i % (10 * scale), i == 0 ? "worker" : "role" + i));
            rules.append(
                    i % 5 == 0
                            ? ", taints: [\"node-role.kubernetes.io/taint%d=$(tags.tag%d):NoSchedule\"]}\n"
                                    .formatted(i, i / 5)
                            : "}\n");
        }
        return rules.toString();
    }

    private static void measure(Release release, TagPath path, int scale) {
        Map<String, String> tags =
                IntStream.range(0, 10 * scale).boxed().collect(Collectors.toMap(i -> "tag" + i, i -> "value" + i));
        try (FakeCloud cloud = path.start(tags)) {
            Function<LabNode, Launch> launch = node -> Launch.on(cloud)
                    .inPod(node.name(), release.agentOn(node.name()))
                    .rules(path.settings() + rules(scale));
            Supplier<LabNode> newNode =
                    () -> new LabNode(release.cluster().admin(), "scale-" + UUID.randomUUID()).register();
            List<Double> starts = Stream.generate(newNode)
                    .limit(RUNS)
                    .map(node -> StartBench.time(
                            node, launch.apply(node).command("run", "--listen", "127.0.0.1:" + Ports.free())))
                    .toList();
            LabNode node = newNode.get();
            try (RunningAgent agent = launch.apply(node).start()) {
                agent.awaitReady().probe("/metrics");
                List<DriftBench.Repair> repairs = DriftBench.repairs(
                        node, IntStream.range(1, 50).mapToObj(i -> "role" + i).toList(), 49);
                Report.row(
                        path.title(),
                        50 * scale,
                        10 * scale,
                        Report.median(starts),
                        Report.median(
                                repairs.stream().map(DriftBench.Repair::millis).toList()),
                        agentsPart(release, node, repairs),
                        Report.mebibytes(agent, "VmHWM"),
                        Report.mebibytes(agent, "RssAnon"));
            }
        }
    }

    /** From another client's seeing the deletion to the agent's patch reaching the apiserver, by its audit log. */
    private static double agentsPart(Release release, LabNode node, List<DriftBench.Repair> repairs) {
        List<AuditLog.Request> writes = release.cluster().audit().writes(node.name());
        return Report.median(repairs.stream()
                .flatMap(repair -> writes.stream()
                        .filter(write -> write.completed().isAfter(repair.deletionSeen()))
                        .limit(1)
                        .map(write -> Duration.between(repair.deletionSeen(), write.at())
                                        .toNanos()
                                / 1e6))
                .toList());
    }
}
