package io.rolecall.cli.preview;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.cluster.ListedNodes;
import io.rolecall.cluster.Workloads;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.scheduling.Placement;
import io.rolecall.core.scheduling.PodOwner;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.kube.client.ApiServer;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The workloads that some node would take today, and that none would afterwards. Their pods need not be running, so this finds the job
 * that runs monthly. It also looks ahead to when the nodes have been replaced, and have lost the keys that no rule asks for.
 *
 * @param notChecked why they could not be checked, if they could not
 */
public record StrandedWorkloads(List<Stranded> workloads, Optional<String> notChecked) {
    public static final StrandedWorkloads NONE = new StrandedWorkloads(List.of(), Optional.empty());

    /** {@code atOnce} is false if it loses its last node only once the nodes are replaced. */
    public record Stranded(String kind, String name, boolean atOnce) {
        String describe() {
            return kind + " " + name + (atOnce ? ", as soon as the rules apply" : ", once the nodes are replaced");
        }
    }

    /** {@code whole} is every Node of the cluster, if the caller has already listed them all. */
    public static StrandedWorkloads find(
            ApiServer cluster, FleetPlanner planner, List<NodePlan> plans, Optional<ListedNodes> whole)
            throws IOException {
        Function<NodePlan, Set<Key>> unmanaged =
                plan -> UnmanagedKeys.of(planner.rules().apply(plan.node()), plan)
                        .keys()
                        .keySet();
        if (plans.stream()
                .noneMatch(plan -> plan.transition().isRisky()
                        || unmanaged.apply(plan).stream().anyMatch(Key.Label.class::isInstance))) {
            return NONE;
        }
        List<PodOwner> owners =
                ApiServer.unlessForbidden(() -> Workloads.owners(cluster)).orElse(null);
        if (owners == null) {
            return new StrandedWorkloads(
                    List.of(),
                    Optional.of("these credentials may not list Deployments, StatefulSets, DaemonSets and CronJobs"));
        }
        // Only a workload that loses the last of these nodes can be stranded, so the others are seldom read.
        if (among(owners, plans, List.of(), unmanaged).isEmpty()) {
            return NONE;
        }
        ListedNodes fleet = whole.isPresent() ? whole.get() : ListedNodes.list(cluster, "", planner.progress());
        List<NodePlan> all = Stream.concat(
                        plans.stream(), planner.planIfPossible(fleet.without(NodePlan.names(plans))).stream())
                .toList();
        return new StrandedWorkloads(
                among(owners, all, fleet.without(NodePlan.names(all)), unmanaged), Optional.empty());
    }

    private static List<Stranded> among(
            List<PodOwner> owners,
            List<NodePlan> plans,
            List<NodeState> unserved,
            Function<NodePlan, Set<Key>> unmanaged) {
        List<Workload> pods = owners.stream().map(PodOwner::pods).toList();
        Function<Function<NodePlan, NodeState>, Placement> on = state -> new Placement(
                Stream.concat(unserved.stream(), plans.stream().map(state)).toList(), pods);
        Placement today = on.apply(NodePlan::node);
        Placement afterwards = on.apply(plan -> plan.transition().after());
        Placement replaced = on.apply(plan -> without(plan.transition().after(), unmanaged.apply(plan)));
        return owners.stream()
                .filter(each -> today.hasNodeFor(each.pods())
                        && !(afterwards.hasNodeFor(each.pods()) && replaced.hasNodeFor(each.pods())))
                .map(each -> new Stranded(each.kind(), each.pods().name(), !afterwards.hasNodeFor(each.pods())))
                .toList();
    }

    private static NodeState without(NodeState node, Set<Key> keys) {
        NavigableMap<Key, String> values = new TreeMap<>(node.values());
        values.keySet().removeAll(keys);
        return NodeState.of(node.name(), node.providerId(), node.created(), values, node.ledger());
    }

    void print(Printer printer) {
        printer.section(
                "Workloads that would have no node",
                Stream.concat(
                                workloads.stream().map(each -> printer.paint(Style.BAD, each.describe())),
                                notChecked.stream()
                                        .map(reason -> printer.paint(Style.NOTICE, "not checked: " + reason)))
                        .toList());
    }
}
