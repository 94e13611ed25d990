package io.rolecall.cli.preview;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.Census;
import io.rolecall.core.safety.Evidence;
import io.rolecall.core.safety.HistoryKeeper;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.core.safety.SafetyCheck;
import io.rolecall.core.safety.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * When a Node's plan would be applied.
 *
 * @param verdict {@code RIGHT} if it would be applied at once. A plan that would wait may yet be held, if more Nodes are waiting by then
 *     than are known of here.
 * @param isSparedForYouth whether it is disruptive, and goes ahead at once only since the Node is young
 * @param changeId the id by which it can be approved; empty if it needs no approval
 * @param whyHeld a clause, if it would be held
 * @param isNodePutOffAlready whether it has an id, and some plan waits or is held on the Node now. It may carry that one with it.
 */
public record PlanForecast(
        NodeVerdict verdict,
        boolean isApproved,
        boolean isSparedForYouth,
        Optional<String> changeId,
        String whyHeld,
        boolean isNodePutOffAlready) {
    public static final PlanForecast AT_ONCE =
            new PlanForecast(NodeVerdict.RIGHT, false, false, Optional.empty(), "", false);

    /** Lists the Nodes for which there is no plan. It is asked only if some plan would wait. */
    public interface OtherNodes {
        /** Empty if there is no cluster to ask. */
        Optional<List<NodeState>> list() throws IOException;
    }

    /**
     * The forecast of each of these plans, by its Node's name, if they all came up together.
     *
     * @param rules gives the rules for a Node, under the installation whose plan it is
     */
    public static Map<String, PlanForecast> of(
            Function<NodeState, RuleSet> rules, List<NodePlan> plans, OtherNodes others, Instant now)
            throws IOException {
        Map<String, PlanForecast> forecasts = new HashMap<>();
        Map<String, SafetyCheck> waiting = new HashMap<>();
        Census census = new Census();
        Evidence atFirstSight = new Evidence(false, Evidence.Tags.READ_BEFORE_END_OF_WAIT, Optional.empty());
        for (NodePlan plan : plans) {
            RuleSet ruleSet = rules.apply(plan.node());
            SafetyCheck check = check(ruleSet, plan, now);
            Step step = check.next(atFirstSight, Set.of());
            Plan write = check.write(step);
            List<Change> changes = new ArrayList<>(write.changes());
            // The patch takes the label off once nothing waits.
            if (write.ledger().waiting().isEmpty()) {
                changes.add(new Change(Waiting.LABEL, null, null, "", ""));
            }
            addTo(census, ruleSet, plan.node().after(changes, write.ledger()), now);
            forecasts.put(plan.node().name(), of(plan.node(), check, step));
            if (step instanceof Step.Wait) {
                waiting.put(plan.node().name(), check);
            }
        }
        Optional<List<NodeState>> rest = waiting.isEmpty() ? Optional.empty() : others.list();
        rest.ifPresent(nodes -> nodes.forEach(node -> addTo(census, rules.apply(node), node, now)));
        waiting.forEach((name, check) -> check.objection(rest.map(_ -> census))
                .ifPresent(reason -> forecasts.computeIfPresent(name, (_, forecast) -> forecast.heldBecause(reason))));
        return forecasts;
    }

    private static SafetyCheck check(RuleSet rules, NodePlan plan, Instant now) {
        SafetyCheck.Planning planning =
                (node, constraints) -> constraints.frozenKeys().isEmpty() && node.equals(plan.node())
                        ? plan.plan()
                        : Planner.plan(rules, plan.facts(), node, now, constraints, Optional.empty());
        return new SafetyCheck(rules, plan.facts(), plan.node(), PlanConstraints.NONE, now, planning);
    }

    private static void addTo(Census census, RuleSet rules, NodeState node, Instant now) {
        census.addRolesOf(node);
        if (node.get(Waiting.LABEL) != null
                || !node.ledger().waiting().isEmpty()
                || new HistoryKeeper(rules, node, now).countsUntil().isPresent()) {
            census.count(node.name());
        }
    }

    private static PlanForecast of(NodeState node, SafetyCheck check, Step step) {
        boolean isApproved = step.equals(new Step.Apply(Step.Grounds.APPROVED));
        boolean goesUnapproved = step instanceof Step.Apply && !isApproved;
        boolean isSpared = goesUnapproved && check.isSparedForYouth();
        return new PlanForecast(
                NodeVerdict.after(step),
                isApproved,
                isSpared,
                goesUnapproved && !isSpared ? Optional.empty() : check.changeId(),
                step instanceof Step.Hold hold ? hold.reason() : "",
                check.changeId().isPresent() && !node.ledger().waiting().isEmpty());
    }

    private PlanForecast heldBecause(String reason) {
        return new PlanForecast(NodeVerdict.HELD, false, false, changeId, reason, isNodePutOffAlready);
    }

    /** Whether listing its id in {@code safety.approved} would spare the plan a wait or a hold. */
    public boolean lacksApproval() {
        return changeId.isPresent() && !isApproved;
    }
}
