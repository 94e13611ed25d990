package io.rolecall.lab.bench;

import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.time.Sleep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Packaged agents under churn: new tags, drift, others' taints, short watches, and faults on both sides. An hour of it has a month's
 * probes and scrapes, and more than a month's reads of the cloud's API.
 */
final class SoakBench {
    private static final List<TagPath> PATHS = List.of(TagPath.EC2_API, TagPath.RESOURCE_MANAGER, TagPath.COMPUTE_API);
    private static final int ROWS = 6;

    /** What a minute brings with the chart's probes and a scrape. A month has 720 times as many minutes as an hour. */
    private static final List<String> MINUTE = List.of(
            "/readyz", "/readyz", "/readyz", "/readyz", "/readyz", "/readyz", "/healthz", "/healthz", "/metrics");

    private static final Duration SQUEEZED_MINUTE = Duration.ofMinutes(1).dividedBy(720);

    private final String title;
    private final LabNode node;
    private final FakeCloud cloud;
    private final ApiProxy proxy;
    private final RunningAgent agent;
    private final AtomicInteger rounds = new AtomicInteger();
    private final AtomicInteger minutesOfProbes = new AtomicInteger();

    private SoakBench(Build build, TagPath path, String name) {
        Kube admin = build.release().cluster().admin();
        title = build.title(path);
        node = new LabNode(admin, name).register();
        cloud = path.start(Map.of("node-role", "role0"));
        proxy = new ApiProxy(admin.access());
        agent = Launch.on(cloud)
                .from(build.distribution())
                .inPod(name, build.release().agentOn(name).through(proxy))
                .rules(path.settings() + "refresh: {metadata: 1s, api: 1s}\n" + build.withoutSafety()
                        + StartBench.ROLE_RULE)
                .flags("--resync", "5s")
                .start()
                .awaitReady();
    }

    static void run(Release release, int minutes) {
        List<SoakBench> soaks = new ArrayList<>();
        Build.all(release)
                .forEach(build -> PATHS.forEach(path -> soaks.add(new SoakBench(build, path, "soak-" + soaks.size()))));
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(2 * soaks.size());
        List<Future<?>> loops = new ArrayList<>();
        for (SoakBench soak : soaks) {
            loops.add(threads.scheduleWithFixedDelay(soak::churn, 0, 1, TimeUnit.MILLISECONDS));
            loops.add(threads.scheduleAtFixedRate(soak::probe, 0, SQUEEZED_MINUTE.toNanos(), TimeUnit.NANOSECONDS));
        }
        Report.header(
                "minute",
                "tags from",
                "rounds",
                "reads of the tags",
                "days of probes",
                "VmRSS, MiB",
                "VmHWM, MiB",
                "RssAnon, MiB",
                "CPU, s",
                "threads",
                "descriptors");
        for (int row = 1; row <= ROWS; row++) {
            Sleep.completes(Duration.ofMinutes(minutes).dividedBy(ROWS));
            // A loop ends only by failing, and this then throws its failure.
            loops.stream().filter(Future::isDone).forEach(loop -> Unchecked.get(loop::get));
            double minute = (double) minutes * row / ROWS;
            soaks.forEach(soak -> soak.report(minute));
        }
        threads.shutdownNow();
        soaks.forEach(soak -> soak.agent.close());
    }

    private void report(double minute) {
        Report.row(
                minute,
                title,
                rounds.get(),
                (long) agent.metric("rolecall_cloud_reads_total{source=\"tags\"}"),
                minutesOfProbes.get() / (24 * 60.0),
                Report.mebibytes(agent, "VmRSS"),
                Report.mebibytes(agent, "VmHWM"),
                Report.mebibytes(agent, "RssAnon"),
                agent.cpu().toSeconds(),
                agent.status("Threads"),
                agent.descriptors());
    }

    private void probe() {
        MINUTE.forEach(agent::probe);
        minutesOfProbes.incrementAndGet();
    }

    /** Each round has a new tag and a repair, and most have a fault. */
    private void churn() {
        int round = rounds.incrementAndGet();
        Predicate<Call> isApi =
                call -> FakeAws.isApi(call) || FakeAzure.isResourceManager(call) || FakeGce.isCompute(call);
        FakeServer server = (FakeServer) cloud;
        switch (round % 12) {
            case 1 -> server.fail(isApi, 1, Reply.html(503));
            case 2 -> server.fail(isApi, 1, Reply.truncated());
            case 4 -> server.fail(isApi, 1, Reply.endless(64 * 1024, Duration.ZERO));
            case 5 -> server.fail(isApi.negate(), 1, Reply.drop());
            case 6 -> proxy.fail(ApiProxy::isWrite, 1, Reply.drop());
            case 8 -> proxy.fail(ApiProxy::isWatch, 1, ApiProxy.status(500, "injected"));
            case 10 -> proxy.silenceWatches();
            default -> {}
        }
        String role = "role" + round;
        cloud.tags().put("node-role", role);
        node.addTaint("other" + round + ":NoSchedule");
        agent.await("the new role is set", () -> node.hasRole(role));
        node.label(LabNode.ROLE + role, null);
        node.removeTaint("other" + round + ":NoSchedule");
        agent.await("the role is back", () -> node.hasRole(role));
    }
}
