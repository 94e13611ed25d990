package io.rolecall.lab.bench;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How soon the controller labels a new Node, repairs drift and takes over from another. */
record ControllerLatencyBench(ControllerRig rig) {
    void run(int size) {
        rig.fleet().createNodes(size, ControllerRig.SMALL_NODE, ControllerRig.GATE);
        try (RunningAgent controller = rig.startController()) {
            ControllerRig.awaitWrites(controller, size);
            ControllerRig.awaitEvents(rig.admin(), size);
            rig.reportNewNodes(size);
            drift(controller);
        }
        takeover();
    }

    /** The two modes take turns, so that both meet the same conditions. */
    private void drift(RunningAgent controller) {
        List<String> roles = IntStream.range(0, 25).mapToObj(i -> "role" + i).toList();
        Map<String, String> tags = Map.of("node-role", String.join(",", roles));
        Ec2Instance instance = rig.aws().launch(tags);
        LabNode ours = new LabNode(rig.admin(), instance.privateName).register(instance.providerId(), Map.of());
        LabNode agents = new LabNode(rig.admin(), "with-agent").register("", Map.of("other", ""));
        try (FakeAws own = new FakeAws(tags);
                RunningAgent agent = Launch.on(own)
                        .inPod(agents.name(), Release.standard(rig.cluster()).agentOn(agents.name()))
                        .start()) {
            agent.awaitReady();
            controller.await("the roles are set", () -> ours.hasRole("role0"));
            Map<LabNode, List<Double>> millis = Map.of(ours, new ArrayList<>(), agents, new ArrayList<>());
            for (int round = 0; round < 8; round++) {
                millis.forEach((node, samples) ->
                        DriftBench.repairs(node, roles, roles.size()).forEach(repair -> samples.add(repair.millis())));
            }
            System.out.println();
            Report.header("drift repair by", "median, ms", "p99, ms");
            millis.forEach((node, samples) -> Report.row(
                    node.equals(ours) ? "the controller" : "an agent",
                    Report.median(samples),
                    Report.percentile(samples, 0.99)));
        }
    }

    private void takeover() {
        System.out.println();
        Report.header("the leader is", "takeovers", "slowest, s");
        RunningAgent leader = rig.startController();
        for (boolean killed : List.of(false, true)) {
            List<Double> seconds = new ArrayList<>();
            for (int run = 0; run < (killed ? 3 : 5); run++) {
                ControllerRig.awaitLeading(leader);
                RunningAgent standby = rig.startController();
                standby.await("it stands by", () -> standby.log().contains("standing by"));
                long start = System.nanoTime();
                if (killed) {
                    leader.close();
                } else {
                    leader.child().process().destroy();
                }
                ControllerRig.awaitLeading(standby);
                seconds.add((System.nanoTime() - start) / 1e9);
                leader = standby;
            }
            Report.row(killed ? "killed" : "stopped", seconds.size(), Report.percentile(seconds, 1));
        }
        leader.close();
    }
}
