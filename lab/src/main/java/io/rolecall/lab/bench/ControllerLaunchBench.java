package io.rolecall.lab.bench;

import io.rolecall.json.Json;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Many new Nodes at once, beside a bare loop. The controller's time includes its own start, the list and the calls to EC2. The bare
 * loop has none of those.
 */
record ControllerLaunchBench(ControllerRig rig) {
    /** The first round is only a warm-up. Until its code is compiled the bare loop is slow, which would flatter the first program. */
    static void runForEachProgram(int size) {
        Program warmUp =
                new Program("warm-up, to be disregarded", Program.CHECKOUT.distribution(), Program.CHECKOUT.chart());
        ControllerRig.use(warmUp, rig -> new ControllerLaunchBench(rig).run(size));
        ControllerRig.use(rig -> new ControllerLaunchBench(rig).run(size));
    }

    private void run(int size) {
        List<String> names = rig.fleet().createNodes(size, ControllerRig.SMALL_NODE, ControllerRig.GATE);
        long start = System.nanoTime();
        double seconds;
        double cpu;
        try (RunningAgent controller = rig.startController()) {
            ControllerRig.awaitWrites(controller, size);
            seconds = (System.nanoTime() - start) / 1e9;
            cpu = controller.cpu().toMillis() / 1e3;
        }
        int calls = rig.aws().calls(FakeAws::isEc2).size();
        ObjectNode patch = Json.object();
        JsonNode written = new LabNode(rig.admin(), names.getFirst()).get().path("metadata");
        patch.putObject("spec").putArray("taints");
        patch.putObject("metadata")
                .set("annotations", written.path("annotations"))
                .putObject("labels")
                .put(LabNode.ROLE + "pool0", "");
        List<String> fresh = rig.fleet().createNodes(size, ControllerRig.SMALL_NODE, ControllerRig.GATE);
        Kube bare = new Kube(rig.release().unbound());
        start = System.nanoTime();
        SyntheticFleet.inParallel(
                size,
                ControllerRig.CONCURRENCY,
                i -> bare.send("PATCH", Kube.NODES + "/" + fresh.get(i), Json.write(patch))
                        .check());
        double bareSeconds = (System.nanoTime() - start) / 1e9;
        Report.header("new nodes", "all right after, s", "bare loop, s", "ratio", "controller's CPU, s", "EC2 calls");
        Report.row(size, seconds, bareSeconds, Report.ratio(seconds, bareSeconds), cpu, calls);
    }
}
