package io.rolecall.command.approve;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A Node that has put something off, as {@code approve} shows it.
 *
 * @param plans one for each installation that is waiting there
 */
public record WaitingNode(NodeState node, List<Waiting> plans) {
    /**
     * Empty if no such plan waits on the Node.
     *
     * @param installation whose plans count; everyone's if it is empty
     * @param changeIds which plans count; all if there are none
     */
    public static Optional<WaitingNode> of(NodeState node, Optional<String> installation, Set<String> changeIds) {
        Map<String, Waiting> plans = new TreeMap<>(node.ledger().waiting());
        installation.ifPresent(name -> plans.keySet().retainAll(Set.of(name)));
        if (!changeIds.isEmpty()) {
            plans.values()
                    .removeIf(
                            plan -> plan.changeId().filter(changeIds::contains).isEmpty());
        }
        return plans.isEmpty() ? Optional.empty() : Optional.of(new WaitingNode(node, List.copyOf(plans.values())));
    }

    public List<String> changeIds() {
        return plans.stream().flatMap(plan -> plan.changeId().stream()).toList();
    }

    public NodePlan asPlan() {
        List<Change> changes =
                plans.stream().flatMap(plan -> plan.changes().stream()).toList();
        return new NodePlan(node, Facts.unread(Optional.empty()), Plan.of(changes, node.ledger()));
    }

    /** How many changes its record has no room for. */
    public int unlisted() {
        return plans.stream().mapToInt(Waiting::unlisted).sum();
    }

    /** The annotation's value that approves these plans, and keeps any approval that another installation's plan has. */
    public String approval() {
        return node.ledger().waiting().values().stream()
                .filter(plan -> plans.contains(plan) || node.approves(plan))
                .map(plan -> plan.approval(node.name()))
                .sorted()
                .collect(joining(","));
    }

    /** Whether a later copy of the Node still has these plans, and has them approved. */
    public boolean isApprovedOn(NodeState later) {
        Set<String> approved = later.ledger().waiting().values().stream()
                .filter(later::approves)
                .map(plan -> plan.approval(later.name()))
                .collect(toSet());
        return plans.stream().allMatch(plan -> approved.contains(plan.approval(node.name())));
    }
}
