package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.safety.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What this process knows of one Node's wait. It times the wait by what this process has seen, on the steady clock, and not by the time in the record. So neither a
 * wrong clock nor a restart can shorten a wait.
 */
final class WaitState {
    private Optional<Waiting> timed = Optional.empty();
    private Instant since = Instant.MIN;

    /** The record for which the Node has no room, if it is too full. The plan then waits in this process alone. */
    Optional<Waiting> unstored = Optional.empty();

    /** Why a census has found that the plan must be held, so that a write that has to be repeated needs no second one. */
    Optional<Step.Hold> hold = Optional.empty();

    /** Whether the tags have been asked for since the wait ended. */
    boolean hasAskedForTags;

    /** Takes the record whose wait is running now. Another record starts the wait again. */
    void observe(Optional<Waiting> record, Instant now) {
        if (!record.equals(timed)) {
            timed = record;
            restart(now);
        }
    }

    void restart(Instant now) {
        since = now;
        hold = Optional.empty();
        hasAskedForTags = false;
    }

    /** Empty if nothing is being timed. */
    Optional<Instant> end(Duration wait) {
        return timed.filter(record -> !record.isHeld()).map(_ -> since.plus(wait));
    }

    /** The Node as it would be if it had room for the record of its wait. */
    NodeState withUnstoredWait(NodeState node, String installation) {
        return unstored.isEmpty() ? node : node.after(List.of(), node.ledger().withWaiting(installation, unstored));
    }
}
