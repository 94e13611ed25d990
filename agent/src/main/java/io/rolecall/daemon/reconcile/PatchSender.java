package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.plan.LabelsRead;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import java.util.List;

/** Sends the patches of one pass, and notes what became of them. */
record PatchSender(NodeReconciler reconciler, NodeMemory memory, NodeDocument node) {

    Outcome send(NodePatch patch, List<Change> changes) throws ApiException {
        memory.requests++;
        Outcome outcome = reconciler.nodes().apply(narrowedIfNeedBe(patch));
        String result = switch (outcome) {
            case Outcome.Applied applied -> {
                memory.wrote = true;
                memory.registrationOf(node).conflictsInARow = 0;
                sendChangeEvent(applied.node(), changes);
                yield "applied";
            }
            case Outcome.Denied _ -> "denied";
            case Outcome.Conflict _, Outcome.Gone _ -> {
                foundOutOfDate();
                yield "conflict";
            }
        };
        reconciler.metrics().increment(Metric.PATCHES, result);
        return outcome;
    }

    /** Asks whether admission would accept the patch, and stores nothing. */
    Outcome dryRun(NodePatch patch) throws ApiException {
        memory.requests++;
        return reconciler.nodes().dryRun(narrowedIfNeedBe(patch));
    }

    void foundOutOfDate() {
        memory.copyIsStale = true;
        memory.registrationOf(node).conflictsInARow++;
    }

    private void sendChangeEvent(NodeDocument written, List<Change> changes) {
        List<Change> stored = ChangeLog.applied(changes, written.state(), reconciler.metrics());
        if (!stored.isEmpty()) {
            reconciler.nodes().sendChangeEvent(written, stored);
        }
    }

    private NodePatch narrowedIfNeedBe(NodePatch patch) {
        int conflicts = memory.registrationOf(node).conflictsInARow;
        return conflicts == 0
                ? patch
                : patch.afterConflicts(
                        conflicts,
                        node,
                        LabelsRead.of(reconciler.settings().rules()).on(node.state()));
    }
}
