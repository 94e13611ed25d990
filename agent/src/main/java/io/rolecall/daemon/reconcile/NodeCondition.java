package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Problem;
import io.rolecall.core.safety.NodeVerdict;
import java.util.Optional;
import java.util.Set;

/**
 * How a Node stands after a pass, for the probes and the metrics.
 *
 * @param unsettled why the Node cannot be given what the rules ask for; empty if it has that, or if only a wait, a hold or a pause is in the way.
 *     The readiness probe gives it to anyone, so it never quotes a tag.
 * @param unrecorded a problem that the Node's own record does not show, so that {@code status} has to learn of it in another way
 */
public record NodeCondition(Optional<String> unsettled, Optional<Problem> unrecorded, Observed node, PlanCounts plan) {

    /** The cause is left out, since a refusal may quote a label whose value came from a tag. */
    public static final String UNWRITABLE = "the Node cannot be patched; the log says why";

    static final NodeCondition UNKNOWN = new NodeCondition(
            Optional.of("starting"),
            Optional.empty(),
            new Observed(false, NodeVerdict.GATED, false, Optional.empty()),
            new PlanCounts(0, 0, 0, 0, Set.of()));

    /**
     * What the Node itself shows, which is known even before there is a plan.
     *
     * @param disrupted whether Rolecall has lately made a disruptive change to it that nobody approved
     * @param roles empty until the Node has been read
     */
    public record Observed(boolean gated, NodeVerdict verdict, boolean disrupted, Optional<Set<String>> roles) {}

    /** What the Node's last plan came to. */
    public record PlanCounts(
            int problems, long undecidedRules, int withheldChanges, int dryRunChanges, Set<String> firedRules) {}

    public NodeVerdict verdict() {
        return node.verdict();
    }

    /** Whether there is nothing more to do: the Node has what the rules ask for, or is paused. */
    public boolean isDone() {
        return unsettled.isEmpty() && !verdict().isPutOff();
    }

    NodeCondition because(String reason, Observed latest) {
        return new NodeCondition(Optional.of(reason), unrecorded, latest, plan);
    }

    /** The pass could not be finished, which counts as a problem until one is. */
    NodeCondition failing(Problem problem) {
        PlanCounts counts = new PlanCounts(
                Math.max(1, plan.problems),
                plan.undecidedRules,
                plan.withheldChanges,
                plan.dryRunChanges,
                plan.firedRules);
        return new NodeCondition(Optional.of(UNWRITABLE), Optional.of(problem), node, counts);
    }
}
