package io.rolecall.daemon;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.plan.Restraints;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Outcome;
import io.rolecall.support.AgeTracker;
import io.rolecall.support.Clocks;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass: plan, write if need be, and say how it went. For the reconciling thread only. */
@Singleton
final class Reconciler {

    /** How a pass ended. */
    sealed interface Result {
        /** There is no more to do until something changes, or until the given time. */
        record Idle(Optional<Instant> until) implements Result {}

        /** Something was written or learnt, so there is a new plan to make. */
        record Again() implements Result {}

        /** The copy of the Node was out of date. */
        record Stale() implements Result {}
    }

    private final AgentOptions options;
    private final RuleSet rules;
    private final Nodes nodes;
    private final NodeWatch watch;
    private final CloudLoop cloud;
    private final PolicyCheck policy;
    private final Reporter reporter;
    private final Health health;
    private final Metrics metrics;
    private final RandomGenerator random;
    private final AgeTracker nodeAge;
    private @Nullable NodeMemory lastMemory;

    /** The facts of the last plan; null before the first. */
    private @Nullable Facts planned;

    Reconciler(
            AgentOptions options,
            RuleSet rules,
            Nodes nodes,
            NodeWatch watch,
            CloudLoop cloud,
            PolicyCheck policy,
            Reporter reporter,
            Health health,
            Metrics metrics,
            RandomGenerator random,
            Clocks clocks) {
        this.options = options;
        this.rules = rules;
        this.nodes = nodes;
        this.watch = watch;
        this.cloud = cloud;
        this.policy = policy;
        this.reporter = reporter;
        this.health = health;
        this.metrics = metrics;
        this.random = random;
        nodeAge = new AgeTracker(clocks);
    }

    /** {@code now}, like the time in the result, is on the steady clock. */
    Result reconcile(NodeDocument node, Instant now) throws ApiException {
        NodeState state = node.state();
        metrics.set(Metric.GATED, rules.gate().isOn(state) ? 1 : 0);
        CloudLoop.Snapshot known = cloud.observe(node);
        Facts facts = known.facts();
        boolean first = planned == null || !planned.cloud().equals(facts.cloud());
        if (first
                && Needs.of(rules, facts, state).stream()
                        .anyMatch(source -> facts.reading(source).isPending())) {
            health.notYet("waiting for the cloud's first answer");
            return new Result.Idle(Optional.empty());
        }
        planned = facts;

        NodeMemory memory = memoryOf(node);
        Restraints restraints = memory.fights
                .restraints(now)
                .and(memory.refusals.restraints(now))
                .and(known.problems())
                .and(policy.problems(state, rules.instance()));
        Instant clusterTime = state.created().plus(nodeAge.since(state.created()));
        Plan plan = Planner.plan(rules, facts, state, clusterTime, restraints);
        Optional<NodePatch> patch =
                NodePatch.of(node, plan).filter(_ -> !plan.changes().isEmpty() || !memory.fights.holdsState(now));
        Optional<Problem> blanket = patch.flatMap(_ -> memory.refusals.blanket(now));

        if (options.dryRun()) {
            reporter.wouldApply(plan.changes());
        } else if (patch.isEmpty()) {
            memory.refusals.settled(now);
        } else if (blanket.isEmpty()) {
            return write(node, plan, patch.get(), memory, now);
        } else if (memory.refusals.mayTryGateAlone()) {
            List<Change> lifts = gateAlone(plan, facts, state, clusterTime, restraints);
            if (!lifts.isEmpty()) {
                return liftGate(node, lifts, memory);
            }
        }
        memory.conflictsEnded();
        report(plan, blanket, memory, now);
        return new Result.Idle(Stream.of(
                        reporter.sendEvents(node, now),
                        policy.run(node, now),
                        memory.fights.nextChange(now),
                        memory.refusals.nextChange(now),
                        rules.gate()
                                .deadline(state)
                                .filter(clusterTime::isBefore)
                                .map(deadline -> now.plus(Duration.between(clusterTime, deadline))))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder()));
    }

    private NodeMemory memoryOf(NodeDocument node) {
        if (lastMemory == null || !lastMemory.uid.equals(node.uid())) {
            lastMemory = new NodeMemory(node.uid(), new Fights(random), new Refusals(nodes, random, health::progress));
        }
        return lastMemory;
    }

    private Result write(NodeDocument node, Plan plan, NodePatch patch, NodeMemory memory, Instant now)
            throws ApiException {

        return switch (send(patch)) {
            case Outcome.Applied applied -> {
                health.notYet("the Node is being patched");
                memory.conflictsEnded();
                memory.fights.applied(plan, node, applied.node(), now);
                reporter.applied(plan.changes(), applied.node().state());
                yield new Result.Again();
            }
            case Outcome.Denied denial -> {
                memory.refusals.investigate(node, plan, denial, rules.gate().isOn(node.state()), now);
                yield new Result.Again();
            }
            case Outcome.Conflict _ -> {
                Optional<Problem> lasting = memory.conflicted();
                if (lasting.isPresent()) {
                    report(plan, lasting, memory, now);
                    Optional<Instant> _ = reporter.sendEvents(node, now);
                }
                yield new Result.Stale();
            }
            case Outcome.Gone _ -> new Result.Stale();
        };
    }

    /** The lifting of the gate, if it is due even though none of the plan's other changes can be made. */
    private List<Change> gateAlone(Plan plan, Facts facts, NodeState node, Instant clusterTime, Restraints restraints) {
        Set<Key> others = plan.changes().stream()
                .map(Change::key)
                .filter(key -> !rules.gate().is(key))
                .collect(Collectors.toSet());
        return Planner.plan(rules, facts, node, clusterTime, restraints.and(new Restraints(others, List.of())))
                .changes()
                .stream()
                .filter(change -> rules.gate().is(change.key()))
                .toList();
    }

    private Result liftGate(NodeDocument node, List<Change> lifts, NodeMemory memory) throws ApiException {
        Outcome outcome = send(NodePatch.of(node, lifts));
        if (outcome instanceof Outcome.Conflict || outcome instanceof Outcome.Gone) {
            return new Result.Stale();
        }
        if (outcome instanceof Outcome.Applied applied) {
            reporter.applied(lifts, applied.node().state());
        }
        memory.refusals.triedGateAlone();
        return new Result.Again();
    }

    private Outcome send(NodePatch patch) throws ApiException {
        Outcome outcome = nodes.apply(patch);
        metrics.increment(
                Metric.PATCHES,
                switch (outcome) {
                    case Outcome.Applied _ -> "applied";
                    case Outcome.Denied _ -> "denied";
                    case Outcome.Conflict _, Outcome.Gone _ -> "conflict";
                });
        if (outcome instanceof Outcome.Applied applied) {
            watch.changed(applied.node());
        }
        return outcome;
    }

    /** {@code unwritable} is why the plan could not be written, if it could not. */
    private void report(Plan plan, Optional<Problem> unwritable, NodeMemory memory, Instant now) {
        // Problems about writes to the Node failing are logged and sent as Events, but cannot be stored on it.
        List<Problem> problems = new ArrayList<>(plan.problems());
        unwritable.ifPresent(problems::add);
        memory.fights.overState(now).ifPresent(problems::add);
        reporter.problems(problems);
        metrics.set(Metric.UNDECIDED, plan.undecided());
        metrics.set(Metric.WITHHELD, plan.withheld().size());
        unwritable.map(Problem::message).or(plan::unsettled).ifPresentOrElse(health::notYet, health::right);
    }
}
