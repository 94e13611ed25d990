package io.rolecall.core.safety;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells which changes could harm the pods of a Node that is in service. */
final class Disruption {
    private static final Key OUT_OF_LOAD_BALANCERS =
            new Key.Label("node.kubernetes.io/exclude-from-external-load-balancers");

    private final Set<String> ordinaryRoles = new HashSet<>();

    Disruption(NodeState node) {
        node.values().forEach((key, value) -> {
            if (!Roles.isControlPlane(key, value)) {
                Roles.granted(key, value).ifPresent(ordinaryRoles::add);
            }
        });
    }

    /** The change must be neither a repair nor the lifting of the gate. */
    boolean isCausedBy(Change change) {
        return change.isLoss()
                || change.key() instanceof Key.Taint
                || change.key().equals(OUT_OF_LOAD_BALANCERS)
                || isFurtherRole(change);
    }

    boolean isCausedByAny(List<Change> changes) {
        return changes.stream().anyMatch(this::isCausedBy);
    }

    /** Pods that must keep off that role leave the node, and those that select it arrive beside the present ones. */
    private boolean isFurtherRole(Change change) {
        return !ordinaryRoles.isEmpty()
                && Roles.granted(change.key(), change.value())
                        .filter(role -> !ordinaryRoles.contains(role))
                        .isPresent();
    }
}
