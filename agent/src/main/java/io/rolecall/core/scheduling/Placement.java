package io.rolecall.core.scheduling;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether any node of a fleet would take a pod, without trying each pod on each node.
 *
 * <p>Pods with the same demands share an answer. A pod that asks for a label's value or a node's name is tried only on the
 * nodes that have it, and nodes with the same taints are ruled out together.
 */
public final class Placement {
    /** A label's key and value or, with no key, a node's name. */
    private record Property(Optional<String> label, String value) {}

    /** Some nodes, grouped by the taints that keep pods off them. */
    private static final class Pool {
        final Map<Map<Key.Taint, String>, List<NodeState>> byTaints = new HashMap<>();
        int size;

        void add(Map<Key.Taint, String> taints, NodeState node) {
            byTaints.computeIfAbsent(taints, _ -> new ArrayList<>()).add(node);
            size++;
        }
    }

    private final Pool everyNode = new Pool();
    private final Map<Property, Pool> byProperty = new HashMap<>();
    private final Map<Workload, Boolean> answers = new HashMap<>();
    private long comparisons;

    /** Only the labels that these pods ask about are indexed, and so only they may be asked about later. */
    public Placement(Collection<NodeState> nodes, Collection<Workload> pods) {
        Set<Optional<String>> asked = new HashSet<>();
        pods.forEach(pod ->
                alternatives(pod).forEach(all -> all.forEach(requirement -> asked.add(requirement.label()))));
        for (NodeState node : nodes) {
            Map<Key.Taint, String> taints = Workload.barringTaints(node);
            everyNode.add(taints, node);
            index(new Property(Optional.empty(), node.name()), taints, node);
            node.values().forEach((key, value) -> {
                if (key instanceof Key.Label && asked.contains(Optional.of(key.name()))) {
                    index(new Property(Optional.of(key.name()), value), taints, node);
                }
            });
        }
    }

    private void index(Property property, Map<Key.Taint, String> taints, NodeState node) {
        byProperty.computeIfAbsent(property, _ -> new Pool()).add(taints, node);
    }

    public boolean hasNodeFor(Workload pod) {
        return answers.computeIfAbsent(
                pod.anonymous(),
                _ -> alternatives(pod).stream()
                        .flatMap(requirements -> narrowest(requirements).stream())
                        .anyMatch(pool -> takes(pool, pod)));
    }

    /** How often a pod has been compared with a node or with a set of taints, which is a measure of the work done. */
    long comparisons() {
        return comparisons;
    }

    /** The lists of requirements of which one has to hold in full. */
    private static List<List<Requirement>> alternatives(Workload pod) {
        return pod.affinity().isEmpty()
                ? List.of(pod.selector())
                : pod.affinity().stream()
                        .map(term -> Stream.concat(pod.selector().stream(), term.stream())
                                .toList())
                        .toList();
    }

    /** The fewest nodes that are sure to include all those that meet the requirements. */
    private List<Pool> narrowest(List<Requirement> requirements) {
        return requirements.stream()
                .filter(requirement -> requirement.operator().equals("In"))
                .map(requirement -> requirement.values().stream()
                        .flatMap(value -> Stream.ofNullable(byProperty.get(new Property(requirement.label(), value))))
                        .toList())
                .min(Comparator.comparingInt(
                        pools -> pools.stream().mapToInt(pool -> pool.size).sum()))
                .orElse(List.of(everyNode));
    }

    private boolean takes(Pool pool, Workload pod) {
        for (Map.Entry<Map<Key.Taint, String>, List<NodeState>> group : pool.byTaints.entrySet()) {
            comparisons++;
            for (NodeState node : pod.toleratesAll(group.getKey()) ? group.getValue() : List.<NodeState>of()) {
                comparisons++;
                if (pod.selects(node)) {
                    return true;
                }
            }
        }
        return false;
    }
}
