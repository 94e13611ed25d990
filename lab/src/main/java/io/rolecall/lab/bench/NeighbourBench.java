package io.rolecall.lab.bench;

import java.time.Duration;
import java.util.List;

/** What a large fleet takes from each cloud's rate limit. */
final class NeighbourBench {
    private NeighbourBench() {}

    static void run() {
        Report.header(
                "limit",
                "refresh.api",
                "5,000 at rest, requests/s",
                "share of the limit, %",
                "busiest minute, %",
                "1,000 launched have tags, s",
                "and after an hour's refusal, s");
        Simulation.Api arm = Simulation.Api.RESOURCE_MANAGER;
        row("EC2", Simulation.Api.EC2, 30);
        row("Resource Manager", arm, 30);
        row("the same with groupTags, VM or uniform set", arm.withGroupCalls(1), 30);
        row("the same with groupTags, VM or uniform set", arm.withGroupCalls(1), 60);
        row("the same with groupTags, flexible set", arm.withGroupCalls(2), 30);
        row("the same with groupTags, flexible set", arm.withGroupCalls(2), 60);
        System.out.println();
        Report.header("nodes in one scale set", "at rest, share of its limit, %", "all launched have tags, s");
        for (int nodes : List.of(30, 50, 100, 300)) {
            Simulation.Api set = Simulation.Api.ONE_SCALE_SET;
            Report.row(
                    nodes,
                    100 * Simulation.atRest(set, nodes, Duration.ofMinutes(30)).mean() / set.perSecond(),
                    Simulation.launch(set, nodes).toSeconds());
        }
    }

    private static void row(String title, Simulation.Api api, int refreshMinutes) {
        Simulation.Load load = Simulation.atRest(api, 5000, Duration.ofMinutes(refreshMinutes));
        Report.row(
                title,
                refreshMinutes + "m",
                load.mean(),
                100 * load.mean() / api.perSecond(),
                100 * load.peakMinute() / api.perSecond(),
                Simulation.launch(api, 1000).toSeconds(),
                Simulation.afterRefusal(api, 1000, Duration.ofHours(1)).toSeconds());
    }
}
