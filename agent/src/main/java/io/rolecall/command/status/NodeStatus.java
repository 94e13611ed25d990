package io.rolecall.command.status;

import io.rolecall.cluster.Presence;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.safety.NodeVerdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One row of {@code status}.
 *
 * @param isAttended whether an agent or the controller is at work for it or, where that cannot be seen, has left a record on it
 * @param unserved why Rolecall does not serve it, if it does not
 * @param dryRun whether Rolecall only logs what it would change there
 * @param waiting the plans that have been put off there, one for each installation
 * @param lastChange the latest that any installation has on record
 * @param isFreshlyDisrupted whether that was a disruptive change with no approval, in the last day
 * @param isOverdue whether a plan's wait has been over for a while, and it has neither gone ahead nor been held
 * @param pause the reason, if it is paused
 * @param podTrouble under a dry run, why the pod that serves it is missing or not ready
 */
record NodeStatus(
        String name,
        NodeVerdict verdict,
        Set<String> roles,
        boolean gated,
        Presence presence,
        boolean isAttended,
        List<Problem> problems,
        Map<Key, Ledger.Entry> owned,
        Optional<String> unserved,
        boolean dryRun,
        boolean controllerMode,
        List<Waiting> waiting,
        Optional<History.LastChange> lastChange,
        boolean isFreshlyDisrupted,
        boolean isOverdue,
        Optional<String> pause,
        Optional<String> podTrouble) {

    boolean isHeld() {
        return waiting.stream().anyMatch(Waiting::isHeld);
    }

    boolean isWaiting() {
        return waiting.stream().anyMatch(plan -> !plan.isHeld());
    }

    /** Whether it has a problem, or a plan that has been put off. */
    boolean hasTrouble() {
        return !problems.isEmpty() || !waiting.isEmpty();
    }

    /**
     * Under a dry run, nothing on the Node tells whether it has what the rules ask for. A node that is not served needs attention only if
     * keys have been left on it.
     */
    boolean needsAttention() {
        return unserved.isPresent() ? !owned.isEmpty() : dryRun || !isAttended || hasTrouble() || gated;
    }
}
