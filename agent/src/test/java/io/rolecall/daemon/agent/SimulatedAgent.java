package io.rolecall.daemon.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Problem;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.daemon.reconcile.AdmissionPolicyCheck;
import io.rolecall.daemon.reconcile.FactSource;
import io.rolecall.daemon.reconcile.InMemoryNodes;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.reconcile.NodeReconciler;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Clocks;
import io.rolecall.time.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The agent's loop and reconciler in virtual time, with stand-ins for the apiserver and the cloud. */
final class SimulatedAgent {
    static final String NODE = "node-1";
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    Instant now = START;
    Duration wallClockError = Duration.ZERO;
    Facts facts = tagged("worker");
    final Clocks clocks = new Clocks(() -> now.minus(wallClockError), () -> now);
    final InMemoryNodes nodes = new InMemoryNodes(() -> now);
    final Metrics metrics;
    final Health health;
    final NodeReconciler reconciler;
    final AgentLoop loop;

    /** The end of a pause that the last pass asked for. */
    private Instant pausedUntil = START;

    /** {@code flags} are any of {@code --once}, {@code --dry-run} and {@code --policy-check}. */
    SimulatedAgent(String file, String... flags) {
        List<String> given = List.of(flags);
        DaemonOptions options = new DaemonOptions(
                new Mode.Agent(NODE),
                given.contains("--once"),
                given.contains("--dry-run"),
                Optional.empty(),
                Duration.ofMinutes(5),
                Duration.ofMinutes(2),
                given.contains("--policy-check"));
        RuleSet rules = Checkout.rules("version: 1\n" + file).rules();
        metrics = new Metrics(false, rules);
        health = new Health(Duration.ofMinutes(2), metrics, clocks);
        Random random = new Random(1);
        AdmissionPolicyCheck policyCheck = new AdmissionPolicyCheck(options, nodes, metrics, random);
        reconciler = new NodeReconciler(
                new ReconcileSettings(rules, options.dryRun()),
                nodes,
                new FactSource() {
                    @Override
                    public LatestFacts factsFor(NodeDocument node) {
                        return new LatestFacts(facts).with(policyCheck.problems(node.state(), rules));
                    }

                    @Override
                    public void readAgain(NodeDocument node) {}
                },
                clocks,
                random,
                metrics);
        loop = new AgentLoop(
                options,
                new Mode.Agent(NODE),
                reconciler,
                policyCheck,
                new Signal(),
                new Instruments(health, metrics, clocks, random));
        nodes.register(NODE);
    }

    static Facts tagged(String role) {
        return Facts.given(Cloud.AWS, Map.of(), Map.of("role", role), "a test");
    }

    /** Makes the passes that are due now, as after a change to the Node or its facts. */
    void wake() {
        runFor(Duration.ZERO);
    }

    /** Wakes the loop once, and then lets time pass. Any later pass is one that the loop itself asked for. */
    void runFor(Duration duration) {
        Instant end = now.plus(duration);
        Instant due = Collections.max(List.of(now, pausedUntil));
        for (int passes = 0; !due.isAfter(end) && !loop.isFinished(); passes++) {
            assertThat(passes).as("passes, in case the loop is spinning").isLessThan(100_000);
            now = due;
            due = switch (loop.pass()) {
                case NextPass.AtOnce _ -> now;
                case NextPass.AfterPause after -> {
                    pausedUntil = now.plus(after.pause());
                    yield pausedUntil;
                }
                case NextPass.OnChange idle -> idle.atTheLatest().orElse(Instant.MAX);
            };
        }
        now = end;
    }

    Set<String> roles() {
        return nodes.state(NODE).roles();
    }

    boolean isGated() {
        return Gate.DEFAULT.isOn(nodes.state(NODE));
    }

    List<String> storedProblems() {
        return nodes.state(NODE).ledger().problems().stream()
                .map(Problem::message)
                .toList();
    }

    long metric(Metric metric) {
        return metrics.value(metric);
    }

    /** The times between one attempt to write and the next. */
    List<Duration> waitsBetweenWrites() {
        List<Instant> times = nodes.writeAttempts;
        return IntStream.range(1, times.size())
                .mapToObj(i -> Duration.between(times.get(i - 1), times.get(i)))
                .toList();
    }
}
