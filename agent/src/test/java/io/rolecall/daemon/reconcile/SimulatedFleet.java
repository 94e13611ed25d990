package io.rolecall.daemon.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Freshness;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.client.ApiExceptions;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** The real reconciler on many Nodes, in virtual time. Each Node has a process of its own, as with agents. */
final class SimulatedFleet implements SimulatedCluster {
    /** As often as an agent reads a cloud's API by default, and as often as it tries again after a failure. */
    private static final Duration REFRESH = Duration.ofMinutes(30);

    private static final Duration RETRY = Duration.ofMinutes(1);

    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    final InMemoryNodes nodes = new InMemoryNodes(() -> now);
    final Map<String, Member> members = new LinkedHashMap<>();
    int cloudReads;
    private boolean cloudDown;

    private final Random random = new Random(1);
    private RuleSet rules;

    /** One Node, with its machine's facts and the process that serves it. */
    final class Member implements FactSource {
        final String name;

        /** While this is set, the process can make no request and sees no change. */
        boolean cutOff;

        private String tag;
        private Facts facts;
        private Freshness freshness;
        private Instant nextRead;
        private NodeMemory memory;
        private NodeCondition condition;
        private Instant due;
        private String seenVersion = "";

        private Member(String name, String role) {
            this.name = name;
            nodes.register(name);
            tag = role;
            restart();
        }

        /** Edits the tag, and has it read at once. Null stands for an absent one. */
        void tag(String role) {
            tag = role;
            read();
        }

        private void read() {
            cloudReads++;
            if (cloudDown) {
                freshness =
                        new Freshness(freshness.readAt(), facts.tags().known().isPresent());
            } else {
                facts = Facts.given(Cloud.AWS, Map.of(), tag == null ? Map.of() : Map.of("role", tag), "a test");
                freshness = new Freshness(now, false);
            }
            nextRead = now.plus(cloudDown ? RETRY : REFRESH);
            due = now;
        }

        void restart() {
            memory = reconciler().newMemory(name, latest -> condition = latest);
            facts = Facts.unread(Optional.of(Cloud.AWS)).afterFailure("the cloud is away");
            freshness = Freshness.TIMELESS;
            read();
        }

        @Override
        public LatestFacts factsFor(NodeDocument node) {
            return new LatestFacts(facts, PlanConstraints.NONE, freshness, false);
        }

        @Override
        public void readAgain(NodeDocument node) {
            nextRead = now;
        }

        void approve() {
            nodes.annotate(name, Instructions.APPROVED, waiting().orElseThrow().approval(name));
        }

        void pause(boolean paused) {
            nodes.annotate(name, Instructions.PAUSED, paused ? "a reason" : null);
        }

        NodeState state() {
            return nodes.state(name);
        }

        String changeId() {
            return waiting().flatMap(Waiting::changeId).orElseThrow();
        }

        boolean countsAgainstBudget() {
            return state().get(History.DISRUPTED_LABEL) != null;
        }

        Optional<Waiting> waiting() {
            return state().ledger().waiting().values().stream().findFirst();
        }

        NodeCondition condition() {
            return condition;
        }

        /** The last write's changes, as its Event and its log lines give them. */
        List<String> lastChanges() {
            return nodes.announced.reversed().stream()
                    .filter(write -> write.node().equals(name))
                    .findFirst()
                    .orElseThrow()
                    .changes()
                    .stream()
                    .map(Change::explained)
                    .toList();
        }

        private boolean passIfDue() {
            if (!nextRead.isAfter(now)) {
                read();
            }
            String version = nodes.current(name).orElseThrow().resourceVersion();
            if (due.isAfter(now) && (cutOff || version.equals(seenVersion))) {
                return false;
            }
            seenVersion = version;
            nodes.outage = cutOff ? ApiExceptions.of(503, Duration.ZERO) : null;
            due = switch (reconciler().reconcile(memory)) {
                case NextPass.AtOnce _ -> now;
                case NextPass.AfterPause after -> now.plus(after.pause()).plusSeconds(20);
                case NextPass.OnChange idle -> idle.atTheLatest().orElse(Instant.MAX);
            };
            return true;
        }

        private NodeReconciler reconciler() {
            return new NodeReconciler(
                    new ReconcileSettings(rules, false),
                    nodes,
                    this,
                    new Clocks(() -> now, () -> now),
                    random,
                    metrics);
        }
    }

    private final Metrics metrics;

    /** The Nodes have had these roles for an hour. */
    SimulatedFleet(String file, String... roles) {
        changeRules(file);
        metrics = new Metrics(false, rules);
        Stream.of(roles).forEach(this::join);
        runFor(Duration.ofHours(1));
    }

    Member join(String role) {
        String name = "node-" + members.size();
        join(name, role);
        return members.get(name);
    }

    @Override
    public void join(String name, String role) {
        members.put(name, new Member(name, role));
    }

    @Override
    public InMemoryNodes apiserver() {
        return nodes;
    }

    @Override
    public void editTag(String name, String role) {
        members.get(name).tag = role;
    }

    @Override
    public void restart(String name) {
        members.get(name).restart();
    }

    @Override
    public void setCloudDown(boolean down) {
        cloudDown = down;
    }

    @Override
    public void setApiserverDown(boolean down) {
        all().forEach(member -> member.cutOff = down);
    }

    Member member(int number) {
        return members.get("node-" + number);
    }

    Collection<Member> all() {
        return members.values();
    }

    /** New rules come with new processes. */
    void changeRules(String file) {
        rules = Checkout.rules("version: 1\n" + file).rules();
        all().forEach(Member::restart);
    }

    void settle() {
        runFor(Duration.ZERO);
    }

    @Override
    public void runFor(Duration duration) {
        Instant end = now.plus(duration);
        for (int rounds = 0; ; rounds++) {
            assertThat(rounds).as("rounds, in case a process is spinning").isLessThan(10_000);
            if (all().stream().filter(Member::passIfDue).toList().isEmpty()) {
                Instant next = all().stream()
                        .flatMap(member -> Stream.of(member.due, member.nextRead))
                        .min(Comparator.naturalOrder())
                        .orElse(Instant.MAX);
                if (next.isAfter(end)) {
                    now = end;
                    return;
                }
                now = next;
            }
        }
    }
}
