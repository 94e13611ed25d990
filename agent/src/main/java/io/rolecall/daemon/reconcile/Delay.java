package io.rolecall.daemon.reconcile;

import io.rolecall.core.Internal;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.SafetyCheck;
import java.util.Optional;

/** Why Rolecall is deliberately not changing a Node. */
@Internal
public enum Delay {
    NONE,
    /** Its plan waits for the end of {@code safety.wait}, and then for fresh tags. */
    WAITING,
    HELD,
    PAUSED;

    /** {@code unstored} is the record of a wait for which the Node has no room. */
    static Delay of(NodeState node, RuleSet rules, Optional<Waiting> unstored) {
        if (SafetyCheck.isPaused(node, rules.gate(), rules.instance())) {
            return PAUSED;
        }
        return unstored.or(() -> node.ledger().waitingOf(rules.instance()))
                .map(plan -> plan.isHeld() ? HELD : WAITING)
                .orElse(NONE);
    }
}
