package io.rolecall.preview;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Internal;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Nodes;
import io.rolecall.support.Progress;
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
@Internal
public record Fleet(List<NodeState> nodes, Set<String> cordoned, Map<String, Problem> unreadable) {
    public static Fleet list(ApiServer cluster, String selector, Progress progress) throws ApiException {
        Fleet fleet = new Fleet(new ArrayList<>(), new HashSet<>(), new TreeMap<>());
        progress.update("Listing Nodes", 0);
        new Nodes(cluster).forEachInLargePages(selector, node -> {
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

    /** The labels and the record of each of the cluster's Nodes that none of these plans is for. */
    public static List<NodeState> othersInCluster(ApiServer cluster, List<NodePlan> plans) throws ApiException {
        Fleet all = new Fleet(new ArrayList<>(), Set.of(), Map.of());
        new Nodes(cluster).forEachMetadata("", node -> all.nodes.add(node.state()));
        return all.without(plans);
    }

    /** The Nodes that none of these plans is for. */
    public List<NodeState> without(List<NodePlan> plans) {
        Set<String> planned = plans.stream().map(plan -> plan.node().name()).collect(toSet());
        return nodes.stream().filter(node -> !planned.contains(node.name())).toList();
    }
}
