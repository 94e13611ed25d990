package io.rolecall.lab.bench;

import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** From starting a process to its label being visible, for the agent and for kubectl in turn. */
record StartBench(Release release, int runs) {
    static final String ROLE_RULE = "rules: [{name: role-tag, roles: [$(tags.node-role)]}]\n";
    static final String WORKER = LabNode.ROLE + "worker";
    static final Map<String, String> TAGS =
            Map.of("node-role", "worker", "Name", "shop-worker", "env", "prod", "team", "shop", "cost-centre", "42");

    private static final int WARM_UP_RUNS = 2;

    void run() {
        Report.header("tags from", "credentials", "agent, ms", "kubectl, ms", "ratio", "writes per node");
        List<Build> builds = Build.all(release);
        for (TagPath path : TagPath.values()) {
            measure(Build.ableToRead(builds, path), path, false);
        }
        measure(builds, TagPath.EC2_API, true);
        measure(builds, TagPath.RESOURCE_MANAGER, true);
    }

    private record Start(Build build, double millis, int writes) {}

    private void measure(List<Build> builds, TagPath path, boolean kubeconfig) {
        List<Start> starts = new ArrayList<>();
        List<Double> kubectl = new ArrayList<>();
        try (FakeCloud cloud = path.start(TAGS)) {
            for (int run = -WARM_UP_RUNS; run < runs; run++) {
                if (run == 0) {
                    starts.clear();
                    kubectl.clear();
                }
                // The order alternates, in case going first or second is worth something.
                for (Build build : run % 2 == 0 ? builds : builds.reversed()) {
                    starts.add(start(build, path, cloud, kubeconfig));
                }
                LabNode other = newNode();
                kubectl.add(time(
                        other,
                        new ProcessBuilder(other.kube().kubectlCommand("label", "node", other.name(), WORKER + "="))));
            }
        }
        for (Build build : builds) {
            List<Start> own =
                    starts.stream().filter(start -> start.build().equals(build)).toList();
            double median = Report.median(own.stream().map(Start::millis).toList());
            Report.row(
                    build.title(path),
                    kubeconfig ? "kubeconfig" : "pod",
                    median,
                    Report.median(kubectl),
                    Report.ratio(median, Report.median(kubectl)),
                    own.stream().mapToInt(Start::writes).average().orElseThrow());
        }
    }

    private Start start(Build build, TagPath path, FakeCloud cloud, boolean kubeconfig) {
        LabNode node = newNode();
        Access access = build.release().agentOn(node.name());
        Launch launch = build.launch(path, cloud, node.name(), access);
        if (kubeconfig) {
            launch.flags("--kubeconfig", access.kubeconfig().toString());
        }
        double millis = time(node, launch.command("run", "--listen", "127.0.0.1:" + Ports.free()));
        return new Start(
                build, millis, release.cluster().audit().writes(node.name()).size());
    }

    static double time(LabNode node, ProcessBuilder command) {
        try (LabelWatch watch = new LabelWatch(node)) {
            long start = System.nanoTime();
            try (Child _ = new Child(command)) {
                double millis = watch.until(WORKER, true, start);
                // Gives a second write, if there were one, the time to show in the audit log.
                Unchecked.run(() -> Thread.sleep(300));
                return millis;
            }
        }
    }

    private LabNode newNode() {
        return new LabNode(release.cluster().admin(), "start-" + UUID.randomUUID()).register();
    }
}
