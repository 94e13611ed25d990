package io.rolecall.cli.preview;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.rolecall.cluster.ListedNodes;
import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.pools.PoolMarkers;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Nodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds where a plan would give a role another value than the Node's peers have. A pod that selects on that value would pass the
 * Node over. The peers are the Nodes of its pool that already have the role or, if there are none, all that do.
 */
public final class RoleValues {
    /** An empty pool stands for the whole cluster. */
    private record Peers(Key role, String pool) {}

    private final Map<Peers, Map<String, Integer>> countsByValue = new HashMap<>();
    private final Map<String, NodePlan> planned = new HashMap<>();

    private RoleValues() {}

    /** The remarks by the Nodes' names. {@code whole} is every Node of the cluster, if the caller has already listed them all. */
    public static Map<String, List<String>> remarks(
            List<NodePlan> plans, Optional<ListedNodes> whole, ApiServer cluster) throws ApiException {
        Set<String> roles = plans.stream()
                .flatMap(RoleValues::addedRoles)
                .map(change -> change.key().name())
                .collect(toSet());
        if (roles.isEmpty()) {
            return Map.of();
        }
        RoleValues values = new RoleValues();
        plans.forEach(plan -> values.planned.put(plan.node().name(), plan));
        if (whole.isPresent()) {
            whole.get().nodes().forEach(values::count);
        } else {
            ApiServer.unlessForbidden(() -> {
                new Nodes(cluster)
                        .forEachMetadata(
                                roles.size() == 1 ? roles.iterator().next() : "", node -> values.count(node.state()));
                return true;
            });
        }
        return plans.stream()
                .collect(toMap(
                        plan -> plan.node().name(),
                        plan -> addedRoles(plan)
                                .flatMap(change -> values.remark(plan.node(), change).stream())
                                .toList()));
    }

    private static Stream<Change> addedRoles(NodePlan plan) {
        return plan.plan().changes().stream()
                .filter(change -> change.operation() == Change.Operation.ADD && isRole(change.key()));
    }

    private static boolean isRole(Key key) {
        return key instanceof Key.Label && key.name().startsWith(Roles.PREFIX);
    }

    /** A peer counts with the value that its own plan would leave it with. */
    private void count(NodeState node) {
        NodePlan plan = planned.get(node.name());
        NodeState after = plan == null ? node : plan.transition().after();
        for (Key key : node.values().keySet()) {
            String value = after.get(key);
            if (value != null && isRole(key)) {
                Stream.of("", pool(node))
                        .distinct()
                        .forEach(pool -> countsByValue
                                .computeIfAbsent(new Peers(key, pool), _ -> new TreeMap<>())
                                .merge(value, 1, Integer::sum));
            }
        }
    }

    private Optional<String> remark(NodeState node, Change change) {
        String pool = countsByValue.containsKey(new Peers(change.key(), pool(node))) ? pool(node) : "";
        Map<String, Integer> counts = countsByValue.getOrDefault(new Peers(change.key(), pool), Map.of());
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .filter(usual -> usual.getValue() > counts.getOrDefault(change.value(), 0))
                .map(usual -> change.key().name() + " would get the value " + Text.quote(change.value())
                        + ", but it is " + Text.quote(usual.getKey())
                        + " on " + Text.count(usual.getValue(), "other node")
                        + (pool.isEmpty() ? "" : " of the pool " + pool)
                        + "; if pods select on that value, set roleValue to it");
    }

    private static String pool(NodeState node) {
        return PoolMarkers.byLabel(node).orElse("");
    }
}
