package io.rolecall.core.scheduling;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A pod's demands of its node. Resources, volumes and affinity to other pods are left out.
 *
 * @param name {@code namespace/name}
 * @param selector all of these must hold
 * @param affinity one of these must hold in full, if there are any
 */
public record Workload(
        String name, List<Toleration> tolerations, List<Requirement> selector, List<List<Requirement>> affinity) {

    public boolean tolerates(Key.Taint taint, String value) {
        return tolerations.stream().anyMatch(toleration -> toleration.tolerates(taint, value));
    }

    /** Whether a NoExecute taint never evicts the pod. As in Kubernetes, the first toleration that matches decides. */
    boolean toleratesForever(Key.Taint taint, String value) {
        return tolerations.stream()
                .filter(toleration -> toleration.tolerates(taint, value))
                .findFirst()
                .filter(toleration -> !toleration.timeLimited())
                .isPresent();
    }

    /** Whether the node's labels and name meet the pod's selector and its required affinity. */
    public boolean selects(NodeState node) {
        return meetsAll(selector, node)
                && (affinity.isEmpty() || affinity.stream().anyMatch(term -> !term.isEmpty() && meetsAll(term, node)));
    }

    boolean toleratesAll(Map<Key.Taint, String> taints) {
        return taints.entrySet().stream().allMatch(taint -> tolerates(taint.getKey(), taint.getValue()));
    }

    /** The taints that keep a pod off the node unless it tolerates them. */
    static Map<Key.Taint, String> barringTaints(NodeState node) {
        Map<Key.Taint, String> taints = new HashMap<>();
        node.values()
                .forEach((key, value) -> key.asTaint()
                        .filter(taint -> taint.effect() != Effect.PREFER_NO_SCHEDULE)
                        .ifPresent(taint -> taints.put(taint, value)));
        return taints;
    }

    /** A copy of these demands under which the node also has to meet the other's affinity. */
    public Workload andAffinityOf(Workload other) {
        List<List<Requirement>> both = affinity.isEmpty() || other.affinity.isEmpty()
                ? Stream.concat(affinity.stream(), other.affinity.stream()).toList()
                : affinity.stream()
                        .flatMap(own -> other.affinity.stream()
                                .map(theirs -> Stream.concat(own.stream(), theirs.stream())
                                        .toList()))
                        .toList();
        return new Workload(name, tolerations, selector, both);
    }

    /** These demands without the name, so that they are equal for all the replicas of a workload. */
    Workload anonymous() {
        return new Workload("", tolerations, selector, affinity);
    }

    private static boolean meetsAll(List<Requirement> requirements, NodeState node) {
        return requirements.stream().allMatch(requirement -> requirement.isMetBy(node));
    }
}
