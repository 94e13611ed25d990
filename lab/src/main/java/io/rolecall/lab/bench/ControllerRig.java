package io.rolecall.lab.bench;

import io.rolecall.core.Text;
import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the controller's benchmarks share: a real apiserver, a fake AWS, and a release whose account's token the controller uses. */
record ControllerRig(
        Program program, ControlPlane cluster, Kube admin, FakeAws aws, Release release, SyntheticFleet fleet) {
    static final String RULES = "version: 1\n" + StartBench.ROLE_RULE;
    static final int CONCURRENCY = 16;
    static final int SMALL_NODE = 3000;
    static final String GATE = LabNode.GATE + ":NoSchedule";

    /** Runs the benchmark for each program in turn, on a cluster of its own. */
    static void use(Consumer<ControllerRig> benchmark) {
        Program.all().forEach(program -> use(program, benchmark));
    }

    static void use(Program program, Consumer<ControllerRig> benchmark) {
        System.out.println("\n### " + program.name() + "\n");
        try (ControlPlane cluster = new ControlPlane("--disable-admission-plugins=TaintNodesByCondition");
                FakeAws aws = new FakeAws(Map.of())) {
            Kube admin = cluster.admin();
            Release release = Release.fromChart(cluster, "controller", program.chart(), "--set=mode=controller");
            benchmark.accept(new ControllerRig(program, cluster, admin, aws, release, new SyntheticFleet(admin, aws)));
        }
    }

    RunningAgent startController() {
        return Launch.awayFrom(aws)
                .from(program.distribution())
                .withAwsKeys()
                .asController(release.unbound())
                .rules(RULES)
                .flags("--selector=!other", "--concurrency=" + CONCURRENCY)
                .javaOptions(System.getenv().getOrDefault("ROLECALL_JAVA_OPTS", ""))
                .startController();
    }

    static void awaitWrites(RunningAgent controller, int count) {
        Await.until(
                "every Node is written",
                Duration.ofMinutes(10),
                () -> {
                    Unchecked.run(() -> Thread.sleep(200));
                    return controller.metric("rolecall_patches_total{outcome=\"applied\"}") >= count;
                },
                () -> Text.abbreviateMiddle(controller.log(), 4000));
    }

    /** The Events of the first writes are sent afterwards, and would count as load or as writes. */
    static void awaitEvents(Kube admin, int count) {
        Await.until(
                "every Event is sent",
                Duration.ofMinutes(10),
                () -> {
                    Unchecked.run(() -> Thread.sleep(500));
                    return admin.get("/api/v1/namespaces/default/events?limit=1")
                                    .at("/metadata/remainingItemCount")
                                    .asInt(0)
                            >= count - 1;
                },
                () -> "");
    }

    static void awaitLeading(RunningAgent controller) {
        controller.await("it leads", () -> controller.metric("rolecall_controller_leader") == 1);
    }

    void reportNewNodes(int size) {
        List<Double> ours = new ArrayList<>();
        List<Double> kubectl = new ArrayList<>();
        for (int run = 0; run < 41; run++) {
            SyntheticFleet.Member member = fleet.describe(0, SMALL_NODE, GATE);
            ours.add(millisUntilRole(member.name(), () -> admin.create(Kube.NODES, member.json())));
            LabNode other = new LabNode(admin, "kubectl-" + run).register("", Map.of("other", ""));
            kubectl.add(StartBench.time(
                    other,
                    new ProcessBuilder(admin.kubectlCommand("label", "node", other.name(), StartBench.WORKER + "="))));
        }
        Report.header("nodes", "created to role set, ms", "kubectl label, ms", "ratio");
        Report.row(
                size,
                Report.median(ours),
                Report.median(kubectl),
                Report.ratio(Report.median(ours), Report.median(kubectl)));
    }

    double millisUntilRole(String name, Runnable create) {
        try (LabelWatch watch = new LabelWatch(new LabNode(admin, name))) {
            long start = System.nanoTime();
            create.run();
            return watch.until(LabNode.ROLE + "pool0", true, start);
        }
    }
}
