package io.rolecall.core.safety;

import io.rolecall.core.Text;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.Gate;
import java.util.Collection;
import java.util.List;

/**
 * How a Node stands, in a word. The daemon's gauges, {@code plan} and {@code status} all use it.
 *
 * <p>The Node itself shows most of these, and {@link #of} tells which. Four take a look at the rest of the cluster, so only {@code status}
 * gives them: {@link #DRY_RUN}, {@link #NO_AGENT}, {@link #NO_CONTROLLER} and {@link #NOT_SERVED}.
 */
public enum NodeVerdict {
    /** It has what the rules ask for. */
    RIGHT,
    /** Rolecall only logs what it would change there. */
    DRY_RUN,
    GATED,
    /** Its plan waits for the end of {@code safety.wait}, and then for fresh tags. */
    WAITING,
    /** Its plan waits for a person's approval. */
    HELD,
    PAUSED,
    NO_AGENT,
    NO_CONTROLLER,
    NOT_SERVED,
    PROBLEM;

    /** The verdict by the Node's gate, its pause, and the plans that these installations have put off there. */
    public static NodeVerdict of(NodeState node, Gate gate, Collection<String> installations, boolean hasProblem) {
        if (installations.stream().anyMatch(installation -> SafetyCheck.isPaused(node, gate, installation))) {
            return PAUSED;
        }
        List<Waiting> plans = installations.stream()
                .flatMap(installation -> node.ledger().waitingOf(installation).stream())
                .toList();
        if (!plans.isEmpty()) {
            return plans.stream().anyMatch(Waiting::isHeld) ? HELD : WAITING;
        }
        if (hasProblem) {
            return PROBLEM;
        }
        return gate.isOn(node) ? GATED : RIGHT;
    }

    /** The verdict that a Node is headed for, if {@code safety} takes this step with its plan. */
    public static NodeVerdict after(Step step) {
        return switch (step) {
            case Step.Apply _ -> RIGHT;
            case Step.Wait _, Step.TakeCensus _, Step.ReadTags _ -> WAITING;
            case Step.Hold _ -> HELD;
            case Step.Pause _ -> PAUSED;
        };
    }

    /** Whether {@code safety} has put off the Node's plan. */
    public boolean isPutOff() {
        return this == WAITING || this == HELD;
    }

    public String word() {
        return Text.lowerAscii(name()).replace('_', ' ');
    }
}
