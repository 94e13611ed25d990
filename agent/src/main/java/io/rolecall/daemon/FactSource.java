package io.rolecall.daemon;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.NodeDocument;
import java.util.List;
import java.util.stream.Stream;

/** Where the {@link NodeReconciler} gets the facts about a Node's machine. */
interface FactSource {
    /**
     * What is known now. It never blocks: a source that has yet to answer is pending, and whoever implements this has
     * the Node reconciled again when it does.
     */
    Snapshot factsFor(NodeDocument node);

    /** The facts, and the problems to record beside those that the plan finds, such as an answer that has gone stale. */
    record Snapshot(Facts facts, List<Problem> problems) {
        Snapshot with(List<Problem> more) {
            return new Snapshot(
                    facts, Stream.concat(problems.stream(), more.stream()).toList());
        }
    }
}
