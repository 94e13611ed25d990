package io.rolecall.daemon;

import java.util.Optional;

/**
 * How a Node stands after a pass, for the probes and the metrics.
 *
 * @param unsettled why the Node does not yet have what the rules ask for; empty if it has
 */
record NodeCondition(
        Optional<String> unsettled, boolean gated, int problems, long undecidedRules, int withheldChanges) {
    static final NodeCondition UNKNOWN = new NodeCondition(Optional.of("starting"), false, 0, 0, 0);

    NodeCondition because(String reason) {
        return new NodeCondition(Optional.of(reason), gated, problems, undecidedRules, withheldChanges);
    }

    NodeCondition withGate(boolean on) {
        return new NodeCondition(unsettled, on, problems, undecidedRules, withheldChanges);
    }
}
