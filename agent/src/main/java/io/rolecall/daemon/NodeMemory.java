package io.rolecall.daemon;

import io.rolecall.core.node.Problem;
import java.util.Optional;

/** What has been learnt about one Node object. A Node that registers again is a new one, and starts with none of it. */
final class NodeMemory {
    /** A busy Node causes a conflict now and then. This many in a row mean that no write is getting through. */
    private static final int LASTING_CONFLICTS = 10;

    private static final Problem ALWAYS_CONFLICTS = new Problem(
            "conflict",
            "the Node cannot be patched, since it changes each time between being read and being written; find its busiest writer with kubectl get node --watch --show-managed-fields -o yaml");

    final String uid;
    final Fights fights;
    final Refusals refusals;
    private int conflictsInARow;

    NodeMemory(String uid, Fights fights, Refusals refusals) {
        this.uid = uid;
        this.fights = fights;
        this.refusals = refusals;
    }

    /** Counts a conflict, and gives the problem if there have been too many in a row. */
    Optional<Problem> conflicted() {
        return Optional.of(ALWAYS_CONFLICTS).filter(_ -> ++conflictsInARow >= LASTING_CONFLICTS);
    }

    void conflictsEnded() {
        conflictsInARow = 0;
    }
}
