package io.rolecall.lab.bench;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.lab.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** From SIGTERM to the process's end, for an agent at rest and for one whose patch the apiserver never answers. */
final class StopBench {
    private static final int RUNS = 5;

    private StopBench() {}

    static void run(Release release) {
        Report.header("agent", "median, ms", "slowest, ms", "exit codes");
        for (boolean hung : List.of(false, true)) {
            List<Double> millis = new ArrayList<>();
            Set<Integer> exits = new TreeSet<>();
            for (int run = 0; run < RUNS; run++) {
                LabNode node = new LabNode(release.cluster().admin(), "stop-" + UUID.randomUUID()).register();
                try (FakeCloud cloud = TagPath.EC2_API.start(StartBench.TAGS);
                        ApiProxy proxy = new ApiProxy(release.cluster().admin().access())) {
                    proxy.fail(ApiProxy::isWrite, hung ? 1 : 0, Reply.hang());
                    RunningAgent agent = Launch.on(cloud)
                            .inPod(node.name(), release.agentOn(node.name()).through(proxy))
                            .start();
                    agent.await(
                            "it has got that far",
                            () -> hung
                                    ? !proxy.calls(ApiProxy::isWrite).isEmpty()
                                    : agent.probe("/readyz").status() == 200);
                    long start = System.nanoTime();
                    exits.add(agent.child().terminate().exit());
                    millis.add((System.nanoTime() - start) / 1e6);
                }
            }
            Report.row(hung ? "in a hung call" : "at rest", Report.median(millis), Report.percentile(millis, 1), exits);
        }
    }
}
