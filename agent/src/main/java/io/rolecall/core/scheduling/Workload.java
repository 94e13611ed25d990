package io.rolecall.core.scheduling;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.util.List;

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

    public boolean fits(NodeState node) {
        return meetsAll(selector, node)
                && (affinity.isEmpty() || affinity.stream().anyMatch(term -> !term.isEmpty() && meetsAll(term, node)))
                && node.values().entrySet().stream()
                        .noneMatch(each -> each.getKey()
                                .asTaint()
                                .filter(taint -> taint.effect() != Effect.PREFER_NO_SCHEDULE
                                        && !tolerates(taint, each.getValue()))
                                .isPresent());
    }

    private static boolean meetsAll(List<Requirement> requirements, NodeState node) {
        return requirements.stream().allMatch(requirement -> requirement.isMetBy(node));
    }
}
