package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The parts of a plan that are tried alone, in this order, when the whole is refused.
 *
 * <p>All but the last are for a Node that is too full. The first three take less and less room, so that filling a Node is no way to
 * keep a role or to avoid a taint. None of them adds a label that is not on record, since it could never be taken back.
 */
enum LastResort {
    /** Everything but new labels and annotations. */
    REVOKE,

    /** Removals and taints, with no new entry in the record. */
    REVOKE_WITHOUT_RECORD,

    /** Removals alone, which make the Node smaller. */
    REMOVE,

    /** The label of a plan that waits, with no record of it, so that other Nodes still count this one. */
    MARK_WAITING,
    /** The lifting of the gate, if that is due even though no other change can be made. */
    LIFT_GATE;

    private static final String UNRECORDED = "; the Node has no room to record this, so Rolecall will not undo it";

    /** The part of the plan to write, which may have no changes. For {@link #LIFT_GATE}, the plan must have been made without the rest. */
    Plan partOf(Plan plan, NodeState node) {
        Ledger stored = node.ledger();
        NavigableMap<Key, Ledger.Entry> entries = new TreeMap<>(stored.entries());
        NavigableSet<Key> owned = new TreeSet<>(stored.owned());
        List<Change> changes = new ArrayList<>();
        for (Change change : plan.changes().stream().filter(this::covers).toList()) {
            Key key = change.key();
            Ledger.Entry entry = plan.ledger().entries().get(key);
            boolean recorded = this == REVOKE || entry == null || entry.equals(entries.get(key));
            changes.add(recorded ? change : change.because(change.cause() + UNRECORDED, change.purpose()));
            if (recorded) {
                entries.compute(key, (_, _) -> entry);
                owned.remove(key);
                owned.addAll(plan.ledger().owned().subSet(key, true, key, true));
            }
        }
        Map<String, Waiting> waiting = new HashMap<>(stored.waiting());
        waiting.keySet().retainAll(plan.ledger().waiting().keySet());
        // There is no room for the new last change, and the earlier one must not pass for it.
        Map<String, History> histories = new HashMap<>(stored.histories());
        histories.replaceAll((installation, history) ->
                history.lastChange().equals(plan.ledger().history(installation).lastChange()) || this == LIFT_GATE
                        ? history
                        : history.withoutLastChange());
        // Only a Node that is as large as etcd allows gets as far as REMOVE, and that has no room for a label either.
        Optional<Instant> lastCounted =
                (this == REVOKE || this == REVOKE_WITHOUT_RECORD ? plan.ledger() : stored).lastCounted();
        return plan.replacing(
                changes,
                new Ledger(entries, stored.problems(), stored.newer(), owned, waiting, histories, lastCounted),
                plan.unsettled());
    }

    private boolean covers(Change change) {
        boolean isLift = change.purpose() == Change.Purpose.LIFT_GATE;
        boolean removes = !isLift && (change.after() == null || change.purpose() == Change.Purpose.RELEASE);
        boolean taints = !isLift && change.key() instanceof Key.Taint;
        return switch (this) {
            case REVOKE ->
                removes || taints || (!isLift && change.purpose() != Change.Purpose.REPAIR && change.isLoss());
            case REVOKE_WITHOUT_RECORD -> removes || taints;
            case REMOVE -> removes;
            case MARK_WAITING -> false;
            case LIFT_GATE -> isLift;
        };
    }
}
