package io.rolecall.lab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.kubeconfig.ClusterConfig;
import io.rolecall.kube.node.Nodes;
import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.Release;
import io.rolecall.process.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** What a held mistake and a pause of the whole fleet cost a real apiserver. */
record SafetyBench(ControlPlane cluster, FakeAws aws, Release release, List<String> names) {
    private static final String RULES = "version: 1\n" + StartBench.ROLE_RULE;
    private static final int NODE_BYTES = 3000;
    private static final int AT_ONCE = 16;
    private static final Map<String, String> RIGHT_TAGS = Map.of("node-role", "web");

    /** The agents' reads of their tags are spread over this many seconds. */
    private static final int READ_SPREAD = 75;

    static void mistake(int size) {
        Report.header(
                "mode", "nodes", "held", "writes per node", "most writes to one node", "lists per node", "Events");
        onFleet(size, SafetyBench::mistakeUnderAgents);
        onFleet(size, SafetyBench::mistakeUnderTheController);
    }

    static void pause(int size) {
        onFleet(size, SafetyBench::pauseBesideABareLoop);
    }

    private static void onFleet(int size, Consumer<SafetyBench> benchmark) {
        try (ControlPlane cluster = new ControlPlane();
                FakeAws aws = new FakeAws(Map.of())) {
            Release release = Release.ofController(cluster, "controller", RULES);
            benchmark.accept(new SafetyBench(
                    cluster, aws, release, new SyntheticFleet(cluster.admin(), aws).createNodes(size, NODE_BYTES)));
        }
    }

    /** The agents share one token and one client, since only their requests are counted. */
    private void mistakeUnderAgents() {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.rolecall")).setLevel(Level.ERROR);
        RuleSet rules = RulesFile.parse("rules", (RULES + "safety: {minNodeAge: 0s}").getBytes(UTF_8))
                .rules();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        List<VirtualAgent> agents = new ArrayList<>();
        try (ApiServer api = ClusterConfig.find(
                        Optional.empty(),
                        Optional.empty(),
                        Environment.of(release.unbound().podEnvironment()))
                .orElseThrow()) {
            Nodes nodes = new Nodes(api);
            Metrics metrics = new Metrics(false, rules);
            Unchecked.run(() -> nodes.forEach(
                    "", PageSize.SMALL, node -> agents.add(new VirtualAgent(nodes, node, rules, metrics, now::get))));
            runForTenMinutes(agents, now, RIGHT_TAGS);

            Instant start = Instant.now();
            runForTenMinutes(agents, now, Map.of());
            long held = agents.stream().filter(VirtualAgent::isHeld).count();
            runForTenMinutes(agents, now, RIGHT_TAGS);
            report("agents", held, start);
        }
    }

    private static void runForTenMinutes(
            List<VirtualAgent> agents, AtomicReference<Instant> now, Map<String, String> tags) {
        for (int second = 0; second < 600; second++) {
            int elapsed = second;
            Instant time = now.updateAndGet(earlier -> earlier.plusSeconds(1));
            SyntheticFleet.inParallel(agents.size(), AT_ONCE, i -> {
                if (i % READ_SPREAD == elapsed) {
                    agents.get(i).read(tags);
                }
                agents.get(i).workUntilIdle(time);
            });
        }
    }

    private void mistakeUnderTheController() {
        aws.instances.values().forEach(instance -> instance.tags.putAll(RIGHT_TAGS));
        try (RunningAgent controller = Launch.awayFrom(aws)
                .withAwsKeys()
                .asController(release.unbound())
                .rules(RULES + "refresh: {api: 20s}\nsafety: {wait: 1m, minNodeAge: 0s}")
                .startController()) {
            awaitMetric(controller, "rolecall_patches_total{outcome=\"applied\"}", names.size());
            ControllerRig.awaitEvents(cluster.admin(), names.size());

            Instant start = Instant.now();
            aws.instances.values().forEach(instance -> instance.tags.remove("node-role"));
            awaitMetric(controller, "rolecall_held_nodes", names.size());
            long held = (long) controller.metric("rolecall_held_nodes");
            aws.instances.values().forEach(instance -> instance.tags.putAll(RIGHT_TAGS));
            awaitMetric(controller, "rolecall_controller_unsettled_nodes", 0);
            report("controller", held, start);
        }
    }

    private static void awaitMetric(RunningAgent controller, String series, int value) {
        Await.until(
                series + " is " + value,
                Duration.ofMinutes(10),
                () -> {
                    Unchecked.run(() -> Thread.sleep(500));
                    return controller.metric(series) == value;
                },
                () -> Text.abbreviateMiddle(controller.log(), 4000));
    }

    private void report(String mode, long held, Instant start) {
        if (!cluster.admin()
                .get(Kube.NODES + "?limit=1&labelSelector=rolecall.io/waiting")
                .path("items")
                .isEmpty()) {
            throw new IllegalStateException("a Node is still waiting after the correction");
        }
        List<AuditLog.Request> requests = cluster.audit().all().stream()
                .filter(request -> request.at().isAfter(start))
                .toList();
        Collection<Long> writes = requests.stream()
                .filter(AuditLog.Request::isWrite)
                .collect(Collectors.groupingBy(AuditLog.Request::name, Collectors.counting()))
                .values();
        Report.row(
                mode,
                names.size(),
                held,
                Report.ratio(writes.stream().mapToDouble(Long::doubleValue).sum(), names.size()),
                Collections.max(writes),
                Report.ratio(
                        (double) requests.stream()
                                .filter(request -> request.verb().equals("list"))
                                .count(),
                        names.size()),
                requests.stream()
                        .filter(request -> request.resource().equals("events"))
                        .count());
    }

    /** The command's time includes its own start and its list of the Nodes. The two take turns. */
    private void pauseBesideABareLoop() {
        Report.header("program", "nodes", "pause --all, s", "bare loop, s", "ratio");
        for (Program program : Program.all()) {
            Launch laptop = Launch.withoutCloud()
                    .from(program.distribution())
                    .env("KUBECONFIG", cluster.admin().kubeconfig().toString());
            List<Double> command = new ArrayList<>();
            List<Double> bare = new ArrayList<>();
            for (int run = 0; run < 3; run++) {
                command.add(timePause(() ->
                        laptop.run("pause", "--all", "--reason=a benchmark").check()));
                bare.add(timePause(() -> annotateAll("\"a benchmark\"")));
            }
            Report.row(
                    program.name(),
                    names.size(),
                    Report.median(command),
                    Report.median(bare),
                    Report.ratio(Report.median(command), Report.median(bare)));
        }
    }

    private double timePause(Runnable pause) {
        long start = System.nanoTime();
        pause.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        annotateAll("null");
        return seconds;
    }

    private void annotateAll(String jsonValue) {
        String patch = "{\"metadata\": {\"annotations\": {\"rolecall.io/paused\": " + jsonValue + "}}}";
        SyntheticFleet.inParallel(
                names.size(),
                AT_ONCE,
                i -> cluster.admin()
                        .send("PATCH", Kube.NODES + "/" + names.get(i), patch)
                        .check());
    }
}
