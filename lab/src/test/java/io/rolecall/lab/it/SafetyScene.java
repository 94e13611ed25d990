package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.facts.Cloud;
import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.AzureMachine;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.GceInstance;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.JsonNode;

/**
 * The base of the tests in which changes wait. The Nodes that wait are counted across a whole cluster, so each class has one of its
 * own, the tests run one at a time, and each begins with no Nodes.
 */
@ResourceLock("SafetyScene.cluster")
@Execution(ExecutionMode.SAME_THREAD)
abstract class SafetyScene extends ControllerScene {
    static final String WAITING = "rolecall.io/waiting";
    static final String DISRUPTED = "rolecall.io/disrupted";
    static final String PAUSED = "rolecall.io/paused";
    static final String APPROVED = "rolecall.io/approved";
    static final String EVICTING = ROLE + "batch=true:NoExecute";

    static final String RULES = QUICK_READS + """
            permit: {effects: [NoSchedule, NoExecute]}
            rules:
              - {name: role-tag, roles: [$(tags.node-role)]}
              - {name: batch, when: {roles: batch}, taints: ["%s"]}
            """.formatted(EVICTING);
    static final String UNGUARDED = RULES + NO_SAFETY;

    /** The wait is several times as long as every node needs to read its tags. */
    static final String GUARDED = RULES + "safety: {wait: 6s, minNodeAge: 0s}\n";

    static final String ALWAYS_HELD = RULES + "safety: {wait: 1s, minNodeAge: 0s, maxNodes: 0}\n";

    enum Mode {
        AGENT,
        CONTROLLER
    }

    /** A Node, and the tags of its machine, which may be edited at any time. */
    record Machine(LabNode node, Map<String, String> tags) {
        void tag(String role) {
            tags.put("node-role", role);
        }

        String changeId() {
            return Json.parseObject(node.state())
                    .orElseThrow()
                    .path("waiting")
                    .findValuesAsString("id")
                    .getFirst();
        }

        boolean isHeld() {
            return node.state().contains("\"held\"");
        }
    }

    static ControlPlane cluster;
    private static Release agents;

    final List<Machine> machines = new ArrayList<>();
    final List<RunningAgent> processes = new ArrayList<>();
    private Release serving;

    /** How to start each of the processes again, given its rules. */
    private final List<Function<String, RunningAgent>> starters = new ArrayList<>();

    @BeforeAll
    static void startCluster() {
        cluster = new ControlPlane();
        agents = Release.withRules(cluster, "rolecall", Scratch.file("rules.yaml", UNGUARDED));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @BeforeEach
    final void beginWithNoNodes() {
        release = agents;
        admin().delete(Kube.NODES);
    }

    /** Runs Rolecall on a machine for each of these role tags, and returns when every Node has its role. */
    final void serve(Mode mode, Cloud cloud, String rules, String... roles) {
        serving = mode == Mode.AGENT ? release : install(rules);
        if (mode == Mode.AGENT) {
            Stream.of(roles).forEach(role -> startAgent(cloud, rules, role));
        } else {
            Supplier<Launch> launch = launchMachines(cloud, roles);
            startProcess(
                    rules,
                    text -> run(launch.get()
                            .asController(serving.unbound())
                            .rules(text)
                            .flags("--instance=" + serving.namespace())));
        }
        awaitAll(
                "has its role",
                each -> each.node().hasRole(each.tags().get("node-role"))
                        && !each.node().isGated());
        processes.forEach(RunningAgent::awaitReady);
    }

    final void startAgent(Cloud cloud, String rules, String role) {
        Map<String, String> tags = Map.of("node-role", role);
        FakeCloud fake = own(
                switch (cloud) {
                    case AWS -> new FakeAws(tags);
                    case AZURE -> new FakeAzure(tags);
                    case GCE -> new FakeGce(tags);
                    case NONE -> throw new IllegalArgumentException("there are no tags without a cloud");
                });
        LabNode own = member(unique("node"), "", GATE);
        machines.add(new Machine(own, fake.tags()));
        Access token = release.agentOn(own.name());
        startProcess(
                rules, text -> start(Launch.on(fake).inPod(own.name(), token).rules(text)));
    }

    private void startProcess(String rules, Function<String, RunningAgent> starter) {
        starters.add(starter);
        processes.add(starter.apply(rules));
    }

    /** Replaces every process, as a rollout of these rules does. */
    final void rollOut(String rules) {
        processes.forEach(each -> each.child().terminate());
        processes.clear();
        starters.forEach(starter -> processes.add(starter.apply(rules)));
        processes.forEach(RunningAgent::awaitReady);
    }

    private Supplier<Launch> launchMachines(Cloud cloud, String... roles) {
        FakeAzure azure = own(new FakeAzure(Map.of()));
        FakeGce gce = own(new FakeGce(Map.of()));
        for (String role : roles) {
            String name = unique("node");
            Map<String, String> tags = Map.of("node-role", role);
            machines.add(
                    switch (cloud) {
                        case AWS -> {
                            Ec2Instance instance = aws.launch(tags);
                            yield new Machine(member(instance.privateName, instance.providerId(), GATE), instance.tags);
                        }
                        case AZURE -> {
                            AzureMachine vm = azure.launch(FakeAzure.Shape.FLEXIBLE, name, tags);
                            yield new Machine(member(name, vm.providerId(), GATE), vm.tags());
                        }
                        case NONE -> throw new IllegalArgumentException("there are no tags without a cloud");
                        case GCE -> {
                            GceInstance instance = gce.launch(name, tags);
                            yield new Machine(member(name, instance.providerId(), GATE), instance.attributes);
                        }
                    });
        }
        return () -> switch (cloud) {
            case AWS -> Launch.awayFrom(aws).withAwsKeys();
            case AZURE -> Launch.on(azure);
            case GCE -> Launch.on(gce);
            case NONE -> Launch.withoutCloud();
        };
    }

    final void awaitAll(String what, Predicate<Machine> condition) {
        await("every node " + what, () -> machines.stream().allMatch(condition));
    }

    final void await(String what, BooleanSupplier condition) {
        Await.until(
                what, condition, () -> processes.stream().map(RunningAgent::log).collect(joining("\n")));
    }

    /** Waits until a gauge, added up over all the processes, has this value. */
    final void awaitSum(String gauge, int value) {
        await(
                gauge + " is " + value,
                () -> processes.stream()
                                .mapToDouble(each -> Math.max(0, each.metric(gauge)))
                                .sum()
                        == value);
    }

    /** Waits until every process has read the tags twice more, and so has had its chance to act. */
    final void awaitTwoReads() {
        processes.forEach(each -> awaitRefreshes(each, 2));
    }

    /** Runs {@code status}. No pod runs here, so the agents' pods are first marked as ready. */
    @Override
    final Shell.Result status(String... flags) {
        for (JsonNode pod : admin().get(release.pods()).path("items")) {
            admin().send(
                            "PATCH",
                            release.pods() + "/" + pod.at("/metadata/name").asString() + "/status",
                            "{\"status\": {\"phase\": \"Running\", \"conditions\": [{\"type\": \"Ready\", \"status\": \"True\"}]}}")
                    .check();
        }
        return laptop().flags(flags).run("status", "--installed", "--namespace", serving.namespace());
    }
}
