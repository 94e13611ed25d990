package io.rolecall.daemon.reconcile;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Freshness;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.kube.node.NodeDocument;
import java.util.List;

/** Where the {@link NodeReconciler} gets the facts about a Node's machine. */
public interface FactSource {
    /**
     * What is known now. It never blocks: a source that has yet to answer is pending, and whoever implements this has
     * the Node reconciled again when it does.
     */
    LatestFacts factsFor(NodeDocument node);

    /** Has the Node's facts read again soon, and the Node reconciled once they have been, even if they are the same. It never blocks. */
    void readAgain(NodeDocument node);

    /**
     * The facts about one Node.
     *
     * @param constraints what the plan has to respect. They include the problems to record beside those that it finds itself,
     *     such as an answer that has gone stale.
     * @param sharedOutage whether the facts are missing or stale for a cause that many Nodes share and that is reported once for
     *     them all. It is then neither stored on this Node nor logged for it.
     */
    record LatestFacts(Facts facts, PlanConstraints constraints, Freshness freshness, boolean sharedOutage) {
        public LatestFacts(Facts facts) {
            this(facts, PlanConstraints.NONE, Freshness.TIMELESS, false);
        }

        public LatestFacts with(List<Problem> more) {
            return new LatestFacts(facts, constraints.and(more), freshness, sharedOutage);
        }
    }
}
