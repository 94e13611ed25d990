package io.rolecall.preview;

import io.rolecall.core.Internal;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Safety;
import io.rolecall.core.safety.SafetyCheck;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** When a Node's plan would be applied. */
@Internal
public enum Outlook {
    AT_ONCE,
    /** At once, though the plan is disruptive and {@code safety} is on, since the Node is new. */
    AS_A_NEW_NODE,
    /** After {@code safety.wait}, unless more Nodes are waiting by then than are known of here. */
    WAITS,
    HELD,
    PAUSED;

    /**
     * The outlook of each of these plans, by its Node's name, if they all came up together.
     *
     * @param rules gives the rules for a Node, under the installation whose plan it is
     * @param others the Nodes for which there is no plan, some of which may be waiting already
     */
    public static Map<String, Outlook> of(
            Function<NodeState, RuleSet> rules, List<NodePlan> plans, List<NodeState> others, Instant now) {
        Map<String, Outlook> outlooks = new HashMap<>();
        long waiting =
                others.stream().filter(node -> node.get(Waiting.LABEL) != null).count();
        for (NodePlan plan : plans) {
            RuleSet ruleSet = rules.apply(plan.node());
            Outlook outlook = alone(ruleSet, plan, now);
            outlooks.put(plan.node().name(), outlook);
            if (outlook == WAITS || outlook == HELD || keepsItsLabel(plan.node(), outlook, ruleSet.instance())) {
                waiting++;
            }
        }
        for (NodePlan plan : plans) {
            if (waiting
                    > rules.apply(plan.node()).safety().map(Safety::maxNodes).orElse(Integer.MAX_VALUE)) {
                outlooks.replace(plan.node().name(), WAITS, HELD);
            }
        }
        return outlooks;
    }

    /** Whether a Node that is counted as waiting now still will be: it is paused, or another installation's plan waits there. */
    private static boolean keepsItsLabel(NodeState node, Outlook outlook, String installation) {
        return node.get(Waiting.LABEL) != null
                && (outlook == PAUSED
                        || node.ledger().waiting().keySet().stream()
                                .anyMatch(owner -> !Ledger.belongsTo(installation, owner)));
    }

    private static Outlook alone(RuleSet rules, NodePlan plan, Instant now) {
        if (SafetyCheck.isPaused(plan.node(), rules.gate())) {
            return PAUSED;
        }
        if (rules.safety().isEmpty() || !plan.plan().isDisruptive()) {
            return AT_ONCE;
        }
        if (!SafetyCheck.guards(rules, plan.node(), now)) {
            return rules.gate().isOn(plan.node()) ? AT_ONCE : AS_A_NEW_NODE;
        }
        Waiting same = Waiting.of(Waiting.Stage.HELD, now, plan.plan().changesBesidesRepairs());
        return plan.node().ledger().waiting().values().stream()
                        .anyMatch(recorded -> recorded.stage() == Waiting.Stage.HELD && recorded.isSamePlanAs(same))
                ? HELD
                : WAITS;
    }
}
