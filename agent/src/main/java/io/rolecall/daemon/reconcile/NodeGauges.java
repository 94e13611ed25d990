package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.observe.Metrics;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up the conditions of the Nodes for the metrics, which carry no Node's name. Safe for use by several threads. */
public final class NodeGauges {
    private static final Map<Metric, ToLongFunction<NodeCondition>> SUMS = Map.of(
            Metric.GATED,
            condition -> condition.node().gated() ? 1 : 0,
            Metric.PROBLEMS,
            condition -> condition.plan().problems(),
            Metric.UNDECIDED,
            condition -> condition.plan().undecidedRules(),
            Metric.WITHHELD,
            condition -> condition.plan().withheldChanges(),
            Metric.DRY_RUN_CHANGES,
            condition -> condition.plan().dryRunChanges(),
            Metric.WAITING,
            condition -> condition.verdict() == NodeVerdict.WAITING ? 1 : 0,
            Metric.HELD,
            condition -> condition.verdict() == NodeVerdict.HELD ? 1 : 0,
            Metric.PAUSED,
            condition -> condition.verdict() == NodeVerdict.PAUSED ? 1 : 0,
            Metric.DISRUPTED,
            condition -> condition.node().disrupted() ? 1 : 0,
            Metric.UNSETTLED,
            condition -> condition.isDone() ? 0 : 1);

    private final Metrics metrics;
    private final Map<String, NodeCondition> conditions = new HashMap<>();
    private boolean closed;

    public NodeGauges(Metrics metrics) {
        this.metrics = metrics;
    }

    public synchronized void update(String name, NodeCondition condition) {
        replace(conditions.put(name, condition), condition);
    }

    /** The problem of each Node whose own record does not show it. */
    public synchronized Map<String, Problem> unrecorded() {
        Map<String, Problem> problems = new HashMap<>();
        conditions.forEach(
                (name, condition) -> condition.unrecorded().ifPresent(problem -> problems.put(name, problem)));
        return problems;
    }

    public synchronized boolean areAllDone() {
        return conditions.values().stream().allMatch(NodeCondition::isDone);
    }

    public synchronized void remove(String name) {
        replace(conditions.remove(name), null);
    }

    public synchronized void set(Metric metric, long value) {
        if (!closed) {
            metrics.set(metric, value);
        }
    }

    /** Puts the sums and these other gauges back to zero for good, since a thread that is stopping may still report. */
    public synchronized void close(Metric... others) {
        closed = true;
        Stream.of(SUMS.keySet(), List.of(others), List.of(Metric.RULE_NODES, Metric.ROLE_NODES))
                .flatMap(Collection::stream)
                .forEach(metrics::reset);
    }

    /** Each gauge moves in one step, so that a scrape never sees a Node half counted. */
    private void replace(@Nullable NodeCondition earlier, @Nullable NodeCondition latest) {
        if (!closed) {
            SUMS.forEach((metric, measure) -> metrics.add(
                    metric,
                    "",
                    (latest == null ? 0 : measure.applyAsLong(latest))
                            - (earlier == null ? 0 : measure.applyAsLong(earlier))));
            move(Metric.RULE_NODES, firedRules(earlier), firedRules(latest));
            move(Metric.ROLE_NODES, roles(earlier), roles(latest));
        }
    }

    private static Set<String> firedRules(@Nullable NodeCondition condition) {
        return condition == null ? Set.of() : condition.plan().firedRules();
    }

    private static Set<String> roles(@Nullable NodeCondition condition) {
        return condition == null
                ? Set.of()
                : condition
                        .node()
                        .roles()
                        .map(roles -> roles.isEmpty() ? Set.of(Roles.NONE) : roles)
                        .orElse(Set.of());
    }

    /** Counts one Node under other values of a gauge's label than before. */
    private void move(Metric metric, Set<String> before, Set<String> after) {
        if (!before.equals(after)) {
            after.stream().filter(label -> !before.contains(label)).forEach(label -> metrics.add(metric, label, 1));
            before.stream().filter(label -> !after.contains(label)).forEach(label -> metrics.add(metric, label, -1));
        }
    }
}
