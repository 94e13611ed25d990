package io.rolecall.lab.bench;

import io.rolecall.core.Text;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code plan --all} beside kubectl, for a change that taints every node, so that every pod has to be judged. Then {@code init} on the same fleet. */
final class PreviewBench {
    private static final int PODS_PER_NODE = 10;
    private static final int NODE_BYTES = 12_000;
    private static final int RUNS = 3;
    private static final String RULES = """
            version: 1
            rules: [{name: pool, roles: [$(tags.node-role)], taints: ["node-role.kubernetes.io/$(tags.node-role):NoSchedule"]}]
            """;

    private PreviewBench() {}

    private record Cost(double seconds, double cpuSeconds, double peakMebibytes) {}

    static void run(List<Integer> sizes) {
        Report.header(
                "program",
                "nodes",
                "pods",
                "plan --all, s",
                "kubectl, s",
                "ratio",
                "CPU, s",
                "peak VmRSS, MiB",
                "kubectl's, MiB",
                "EC2 calls",
                "init, s",
                "its VmRSS, MiB");
        sizes.forEach(PreviewBench::measure);
    }

    private static void measure(int size) {
        try (ControlPlane cluster = new ControlPlane("--disable-admission-plugins=TaintNodesByCondition");
                FakeAws aws = new FakeAws(Map.of())) {
            Kube admin = cluster.admin();
            SyntheticFleet fleet = new SyntheticFleet(admin, aws);
            fleet.createPods(fleet.createNodes(size, NODE_BYTES), PODS_PER_NODE);
            List<Cost> kubectl = Stream.generate(() -> cost(
                            new ProcessBuilder(admin.kubectlCommand("get", "nodes,pods", "-A", "-o", "json")),
                            Optional.empty()))
                    .limit(RUNS)
                    .toList();
            Program.all().forEach(program -> measure(program, size, admin, aws, kubectl));
        }
    }

    private static void measure(Program program, int size, Kube admin, FakeAws aws, List<Cost> kubectl) {
        Supplier<Launch> launch = () -> Launch.awayFrom(aws)
                .from(program.distribution())
                .withAwsKeys()
                .flags("--kubeconfig", admin.kubeconfig().toString());
        int earlierCalls = aws.calls(FakeAws::isEc2).size();
        List<Cost> plans = Stream.generate(() -> cost(
                        launch.get().rules(RULES).command("plan", "--all"),
                        Optional.of("and " + size * PODS_PER_NODE + " stranded")))
                .limit(RUNS)
                .toList();
        int calls = (aws.calls(FakeAws::isEc2).size() - earlierCalls) / RUNS;
        List<Cost> drafts = Stream.generate(
                        () -> cost(launch.get().command("init"), Optional.of("for " + size + " nodes")))
                .limit(RUNS)
                .toList();
        Report.row(
                program.name(),
                size,
                size * PODS_PER_NODE,
                median(plans, Cost::seconds),
                median(kubectl, Cost::seconds),
                Report.ratio(median(plans, Cost::seconds), median(kubectl, Cost::seconds)),
                median(plans, Cost::cpuSeconds),
                plans.stream().mapToDouble(Cost::peakMebibytes).max().orElseThrow(),
                median(kubectl, Cost::peakMebibytes),
                calls,
                median(drafts, Cost::seconds),
                median(drafts, Cost::peakMebibytes));
    }

    private static double median(List<Cost> costs, Function<Cost, Double> measure) {
        return Report.median(costs.stream().map(measure).toList());
    }

    /** Memory and CPU time are sampled every 20 ms. The output must have the expected text, or else it is thrown away. */
    private static Cost cost(ProcessBuilder command, Optional<String> expected) {
        Path output = Scratch.file("output", "");
        command.redirectErrorStream(true)
                .redirectOutput(
                        expected.isPresent()
                                ? ProcessBuilder.Redirect.to(output.toFile())
                                : ProcessBuilder.Redirect.DISCARD);
        long start = System.nanoTime();
        Process process = Unchecked.get(command::start);
        double peak = 0;
        double cpu = 0;
        while (!Unchecked.get(() -> process.waitFor(Duration.ofMillis(20)))) {
            peak = Math.max(peak, peakMebibytes(process));
            cpu = Math.max(
                    cpu, process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0 || !Scratch.read(output).contains(expected.orElse(""))) {
            throw new IllegalStateException(
                    command.command() + " went wrong:\n" + Text.abbreviateMiddle(Scratch.read(output), 2000));
        }
        return new Cost(seconds, cpu, peak);
    }

    private static double peakMebibytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                            .filter(line -> line.startsWith("VmHWM:"))
                            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                            .sum()
                    / 1024.0;
        } catch (IOException alreadyEnded) {
            return 0;
        }
    }
}
