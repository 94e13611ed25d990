package io.rolecall.cli.preview;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.scheduling.NodeTransition;
import java.util.List;
import java.util.Set;

/** The plan for one Node, with what it was made from. */
public record NodePlan(NodeState node, Facts facts, Plan plan) {
    public static Set<String> names(List<NodePlan> plans) {
        return plans.stream().map(plan -> plan.node.name()).collect(toSet());
    }

    public NodeTransition transition() {
        return new NodeTransition(node, node.after(plan.changes(), plan.ledger()), plan.changes());
    }
}
