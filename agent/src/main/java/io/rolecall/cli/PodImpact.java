package io.rolecall.cli;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Pods;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a plan's new taints mean for the pods that are on the node. */
sealed interface PodImpact {

    /** The plan adds no taint. */
    record None() implements PodImpact {}

    record NotChecked(String reason) implements PodImpact {}

    record Checked(List<AffectedPod> pods) implements PodImpact {}

    /** A pod that does not tolerate some of the new taints. It is stranded if no other node would take it. */
    record AffectedPod(String name, List<Change> taints, boolean stranded) {

        boolean evicted() {
            return has(taints, Effect.NO_EXECUTE);
        }
    }

    static PodImpact assess(Plan plan, NodeState node, @Nullable ApiServer cluster) throws ApiException {
        List<Change> taints = plan.changes().stream()
                .filter(change -> change.key().asTaint().isPresent() && change.after() != null)
                .toList();
        if (taints.isEmpty()) {
            return new None();
        }
        if (cluster == null) {
            return new NotChecked("this plan is offline; give --node and a kubeconfig to check them");
        }
        try {
            return new Checked(affected(new Pods(cluster).on(node.name()), taints, node, new Nodes(cluster)));
        } catch (ApiException e) {
            if (e.status() == 403) {
                return new NotChecked("these credentials may not list pods; run plan with a kubeconfig that may");
            }
            throw e;
        }
    }

    private static List<AffectedPod> affected(List<Workload> pods, List<Change> taints, NodeState node, Nodes nodes)
            throws ApiException {
        Set<Workload> homeless = new HashSet<>(pods);
        homeless.removeIf(pod ->
                untolerated(pod, taints).stream().allMatch(taint -> has(List.of(taint), Effect.PREFER_NO_SCHEDULE)));
        if (!homeless.isEmpty()) {
            nodes.forEach(other -> {
                if (!other.state().name().equals(node.name()) && !other.isCordoned()) {
                    homeless.removeIf(pod -> pod.fits(other.state()));
                }
            });
        }
        return pods.stream()
                .map(pod -> new AffectedPod(pod.name(), untolerated(pod, taints), homeless.contains(pod)))
                .filter(pod -> !pod.taints().isEmpty())
                .toList();
    }

    private static List<Change> untolerated(Workload pod, List<Change> taints) {
        return taints.stream()
                .filter(change -> !pod.tolerates(change.key().asTaint().orElseThrow(), change.value()))
                .toList();
    }

    private static boolean has(List<Change> taints, Effect effect) {
        return taints.stream()
                .flatMap(change -> change.key().asTaint().stream())
                .anyMatch(taint -> taint.effect() == effect);
    }
}
