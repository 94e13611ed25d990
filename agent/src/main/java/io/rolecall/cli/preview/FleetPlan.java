package io.rolecall.cli.preview;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.NodeVerdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a rules file would do to a fleet.
 *
 * @param unserved the nodes for which there is no plan, since Rolecall does not serve them
 * @param remarks what {@link RoleValues} has to say, by the Nodes' names
 * @param coversCluster whether no selector has left Nodes out
 */
public record FleetPlan(
        RuleSet rules,
        List<NodePlan> plans,
        List<NodeState> unserved,
        PodImpact pods,
        StrandedWorkloads workloads,
        Map<String, List<String>> remarks,
        Map<String, PlanForecast> forecasts,
        boolean coversCluster) {
    public PlanForecast forecast(NodePlan plan) {
        return forecasts.getOrDefault(plan.node().name(), PlanForecast.AT_ONCE);
    }

    /** The plans that would change their Nodes, and whose forecast passes this test. */
    public List<NodePlan> changing(Predicate<PlanForecast> test) {
        return plans.stream()
                .filter(plan ->
                        test.test(forecast(plan)) && !plan.plan().changes().isEmpty())
                .toList();
    }

    public List<NodePlan> changing(NodeVerdict verdict) {
        return changing(forecast -> forecast.verdict() == verdict);
    }

    /** The ids in {@code safety.approved} that no Node's plan has. */
    public List<String> unusedApprovals() {
        Set<String> inUse = forecasts.values().stream()
                .flatMap(forecast -> forecast.changeId().stream())
                .collect(toSet());
        // Where a rule is undecided, or on a Node that was not looked at, a plan may yet have the id.
        return !coversCluster || plans.stream().anyMatch(plan -> plan.plan().isBlockedByUndecidedRule())
                ? List.of()
                : rules.safety().stream()
                        .flatMap(safety -> safety.approved().stream())
                        .filter(id -> !inUse.contains(id))
                        .toList();
    }

    /** The names of the rules that fire on no node, in the file's order. */
    public List<String> unusedRules() {
        Set<String> fired = plans.stream()
                .flatMap(plan -> plan.plan().firedRules().stream())
                .collect(toSet());
        return rules.rules().stream()
                .map(Rule::name)
                .filter(name -> !fired.contains(name))
                .toList();
    }

    public long changingNodes() {
        return plans.stream().filter(plan -> !plan.plan().changes().isEmpty()).count();
    }

    public long undecidedNodes() {
        return plans.stream().filter(plan -> plan.plan().undecided() > 0).count();
    }

    public long count(Change.Operation operation) {
        return plans.stream().mapToLong(plan -> plan.plan().count(operation)).sum();
    }

    public List<PodImpact.AffectedPod> affectedPods() {
        return pods.affected();
    }

    public long evictedPods() {
        return affectedPods().stream().filter(pod -> pod.harm().evicted()).count();
    }

    public long strandedPods() {
        return affectedPods().stream().filter(PodImpact.AffectedPod::stranded).count();
    }

    public List<String> remarks(NodePlan plan) {
        return remarks.getOrDefault(plan.node().name(), List.of());
    }

    /** The names of the Nodes that have each set of {@link UnmanagedKeys} keys. */
    public Map<NavigableMap<Key, String>, List<String>> nodesByUnmanagedKeys() {
        Map<NavigableMap<Key, String>, List<String>> groups = new LinkedHashMap<>();
        for (NodePlan plan : plans) {
            NavigableMap<Key, String> keys = UnmanagedKeys.of(rules, plan).keys();
            if (!keys.isEmpty()) {
                groups.computeIfAbsent(keys, _ -> new ArrayList<>())
                        .add(plan.node().name());
            }
        }
        return groups;
    }
}
