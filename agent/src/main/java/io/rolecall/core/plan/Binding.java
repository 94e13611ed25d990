package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.rules.Gate;
import java.util.List;
import java.util.Set;

/** Whether a Node has been shown to be a certain instance, and the facts that its rules may therefore see. */
public record Binding(State state, Facts facts) {
    private static final Problem FALSE_CLAIM = new Problem(
            Subject.Part.FALSE_CLAIM,
            "the Node keeps its gate until it is bound to an instance, whatever gate.timeout and onError say");

    /** How far a Node's claim has been checked. */
    public enum State {
        BOUND,
        /** The cloud has not answered, or does not show the instance. This is like any other outage. */
        UNKNOWN,
        /** The Node's claim is false, or cannot ever be checked. */
        REFUSED
    }

    /**
     * A Node whose claim is false keeps its gate, even past the gate's timeout and even if its rules only warn. The verdict is
     * recorded on the Node, so that it also holds for a controller that starts while the cloud does not answer.
     */
    public PlanConstraints constraints(Gate gate, NodeState node) {
        boolean isFalse = state == State.REFUSED
                || (state == State.UNKNOWN
                        && node.ledger().problems().stream()
                                .anyMatch(problem -> problem.isAbout(Subject.Part.FALSE_CLAIM)));
        return isFalse && gate.isOn(node)
                ? new PlanConstraints(Set.copyOf(node.taints(gate.taint())), List.of(FALSE_CLAIM))
                : PlanConstraints.NONE;
    }
}
