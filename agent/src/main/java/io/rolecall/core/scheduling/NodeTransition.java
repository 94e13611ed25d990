package io.rolecall.core.scheduling;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A node before and after a plan's changes. */
public record NodeTransition(NodeState before, NodeState after, List<Change> changes) {
    /**
     * What the changes do to one pod.
     *
     * @param taints the new taints that it does not tolerate, or tolerates only for a time
     * @param losesSelection whether the node stops matching its selector or required affinity
     */
    public record Harm(List<Change> taints, boolean losesSelection, boolean evicted, boolean displaced) {}

    /** Whether a taint is added, or a label that was there changes. A new label seldom matters to a running pod. */
    public boolean isRisky() {
        return changes.stream().anyMatch(change -> switch (change.key()) {
            case Key.Taint _ -> change.after() != null;
            case Key.Label _ -> change.before() != null;
            case Key.Annotation _ -> false;
        });
    }

    /** Whether any pod could be affected, even one that demands the absence of a label. */
    public boolean mayAffectPods() {
        return isRisky() || changes.stream().anyMatch(change -> change.key() instanceof Key.Label);
    }

    /** Empty if the pod is not affected. It is displaced if, once it has ended, it could not start here again. */
    public Optional<Harm> harmTo(RunningPod pod) {
        Workload workload = pod.workload();
        boolean losesSelection = !workload.selects(after) && workload.selects(before);
        boolean evicted = losesSelection && pod.daemon();
        boolean displaced = losesSelection;
        List<Change> taints = new ArrayList<>();
        for (Change change : changes) {
            if (!(change.key() instanceof Key.Taint taint) || change.after() == null) {
                continue;
            }
            boolean tolerated = workload.tolerates(taint, change.value());
            boolean evicts = taint.effect() == Effect.NO_EXECUTE && !workload.toleratesForever(taint, change.value());
            if (evicts || !tolerated) {
                taints.add(change);
            }
            evicted |= evicts;
            displaced |= !tolerated && taint.effect() != Effect.PREFER_NO_SCHEDULE;
        }
        return losesSelection || !taints.isEmpty()
                ? Optional.of(new Harm(List.copyOf(taints), losesSelection, evicted, displaced))
                : Optional.empty();
    }
}
