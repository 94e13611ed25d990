package io.rolecall.core.node;

import io.rolecall.core.Text;
import java.util.Comparator;
import java.util.List;

/**
 * As many of a plan's changes as a record on the Node has room for.
 *
 * @param listed those that fit, as they are stored: with a short cause, and no purpose of their own
 */
record ChangeExcerpt(List<Change> listed, List<Change> rest) {
    private static final int MAX_CAUSE = 150;

    /** Taints come first, and then the labels that are lost, so that they are the last to be left out. */
    static ChangeExcerpt of(List<Change> changes, int maxBytes) {
        List<Change> ordered = changes.stream()
                .sorted(Comparator.comparingInt(ChangeExcerpt::rank).thenComparing(Change::key))
                .toList();
        int listed = 0;
        for (int bytes = 0; listed < ordered.size(); listed++) {
            bytes += bytes(ordered.get(listed));
            if (bytes > maxBytes) {
                break;
            }
        }
        return new ChangeExcerpt(
                ordered.subList(0, listed).stream()
                        .map(ChangeExcerpt::shortened)
                        .toList(),
                ordered.subList(listed, ordered.size()));
    }

    private static int rank(Change change) {
        return change.key() instanceof Key.Taint ? 0 : change.isLoss() ? 1 : 2;
    }

    /** The rule and the cause can vary while the plan stays the same, so the most that they usually take stands for them. */
    private static int bytes(Change change) {
        return new Ledger.Entry("", change.after(), change.before(), Ledger.NO_INSTALLATION).bytes(change.key())
                + Ledger.MAX_RULE_NAME
                + MAX_CAUSE;
    }

    private static Change shortened(Change change) {
        return change.because(Text.abbreviate(change.cause(), MAX_CAUSE), Change.Purpose.MEET_RULE);
    }
}
