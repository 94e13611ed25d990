package io.rolecall.core.node;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one installation has done to a Node in the past, as far as later decisions and people need to know it.
 *
 * @param inService whether the Node has stopped being new, which is for good
 * @param lastDisruption when a disruptive change was last made to it in service, with no approval
 * @param counted the changes for which the Node counts against the budget of {@code safety}, with the oldest first
 * @param cameGated whether the Node had the gate while it was new, which tells {@code doctor} that its pool gives it
 * @param inherited the keys that the rules ask for and that the Node had already. They have no entry, so this is how another
 *     installation's globs know to spare them.
 */
public record History(
        boolean inService,
        Optional<LastChange> lastChange,
        Optional<Instant> lastDisruption,
        List<Counted> counted,
        boolean cameGated,
        Set<Key> inherited) {

    /** The label by which the Nodes that count against the budget are found. Its value is the time of the change, in Unix seconds. */
    public static final Key.Label DISRUPTED_LABEL = new Key.Label("rolecall.io/disrupted");

    /**
     * The last write that changed labels or taints, other than by repairing drift or lifting the gate.
     *
     * @param unlisted how many more changes it had than the record has room for
     */
    public record LastChange(Instant time, boolean approved, List<Change> changes, int unlisted) {
        private static final int MAX_LISTED_BYTES = 4 * 1024;

        public static LastChange of(Instant time, boolean approved, List<Change> changes) {
            ChangeExcerpt excerpt = ChangeExcerpt.of(changes, MAX_LISTED_BYTES);
            return new LastChange(
                    time, approved, excerpt.listed(), excerpt.rest().size());
        }
    }

    /** A plan that went ahead with no approval. The fingerprint is all that it takes to recognise the plan that undoes it. */
    public record Counted(Instant time, long fingerprint) {}

    public History {
        counted = List.copyOf(counted);
        inherited = Set.copyOf(inherited);
    }

    /** The history of a Node that has had no change. */
    public static History blank(boolean inService) {
        return new History(inService, Optional.empty(), Optional.empty(), List.of(), false, Set.of());
    }

    public History withoutLastChange() {
        return new History(inService, Optional.empty(), lastDisruption, counted, cameGated, inherited);
    }
}
