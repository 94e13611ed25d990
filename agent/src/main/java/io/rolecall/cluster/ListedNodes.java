package io.rolecall.cluster;

import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.node.Nodes;
import io.rolecall.process.Progress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Some of a cluster's Nodes, as they were when a command listed them.
 *
 * @param unreadable the problem of each Node that could not be read, and so is not among the others
 */
public record ListedNodes(List<NodeState> nodes, Set<String> cordoned, Map<String, Problem> unreadable) {
    public static ListedNodes list(ApiServer cluster, String selector, Progress progress) throws ApiException {
        ListedNodes fleet = new ListedNodes(new ArrayList<>(), new HashSet<>(), new TreeMap<>());
        progress.update("Listing Nodes", 0);
        new Nodes(cluster).forEach(selector, PageSize.LARGE, node -> {
            node.unreadable()
                    .ifPresentOrElse(
                            problem -> fleet.unreadable.put(node.name(), problem), () -> fleet.nodes.add(node.state()));
            if (node.isCordoned()) {
                fleet.cordoned.add(node.name());
            }
            progress.update("Listing Nodes", fleet.nodes.size());
        });
        return fleet;
    }

    /** The labels and the record of each of the cluster's Nodes but those with these names. */
    public static List<NodeState> othersInCluster(ApiServer cluster, Set<String> names) throws ApiException {
        ListedNodes all = new ListedNodes(new ArrayList<>(), Set.of(), Map.of());
        new Nodes(cluster).forEachMetadata("", node -> all.nodes.add(node.state()));
        return all.without(names);
    }

    public List<NodeState> without(Set<String> names) {
        return nodes.stream().filter(node -> !names.contains(node.name())).toList();
    }
}
