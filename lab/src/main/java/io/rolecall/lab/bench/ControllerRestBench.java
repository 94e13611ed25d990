package io.rolecall.lab.bench;

import io.rolecall.json.Json;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The controller's memory, CPU and requests with large Nodes. It lasts for two refreshes, while kubelets' heartbeats arrive at the least rate that this many Nodes have. */
record ControllerRestBench(ControllerRig rig) {
    private static final int LARGE_NODE = 30_000;
    private static final int EVENTS_A_SECOND = 17;

    void run(int size) {
        List<String> names = rig.fleet().createNodes(size, LARGE_NODE, ControllerRig.GATE);
        try (RunningAgent controller = rig.startController()) {
            ControllerRig.awaitWrites(controller, size);
            ControllerRig.awaitEvents(rig.admin(), size);
            Duration period = Duration.ofMinutes(4);
            Instant began = Instant.now();
            Duration cpu = controller.cpu();
            int calls = rig.aws().calls(FakeAws::isEc2).size();
            for (int i = 0; i < EVENTS_A_SECOND * period.toSeconds(); i++) {
                Duration wait = Duration.between(Instant.now(), began.plusMillis(1000L * i / EVENTS_A_SECOND));
                Unchecked.run(() -> Thread.sleep(Durations.max(wait, Duration.ZERO)));
                rig.admin()
                        .send(
                                "PATCH",
                                Kube.NODES + "/" + names.get(i % size) + "/status",
                                "{\"status\": {\"nodeInfo\": {\"bootID\": \"" + i + "\"}}}")
                        .check();
            }
            double seconds = Duration.between(began, Instant.now()).toMillis() / 1e3;
            long writes = rig.cluster().audit().all().stream()
                    .filter(request ->
                            request.at().isAfter(began) && !request.resource().equals("leases") && !request.dryRun())
                    .filter(request -> !List.of("get", "list", "watch").contains(request.verb()))
                    .count();
            int more = rig.aws().calls(FakeAws::isEc2).size() - calls;
            Report.header(
                    "nodes",
                    "KB each",
                    "events a second",
                    "VmRSS, MiB",
                    "its peak, MiB",
                    "CPU, millicores",
                    "EC2 calls a refresh",
                    "% of EC2's limit",
                    "writes");
            Report.row(
                    size,
                    Json.write(new LabNode(rig.admin(), names.getFirst()).get()).length() / 1e3,
                    EVENTS_A_SECOND * period.toSeconds() / seconds,
                    Report.mebibytes(controller, "VmRSS"),
                    Report.mebibytes(controller, "VmHWM"),
                    controller.cpu().minus(cpu).toMillis() / seconds,
                    more * 120 / seconds,
                    100 * more / seconds / 20,
                    writes);
        }
    }
}
