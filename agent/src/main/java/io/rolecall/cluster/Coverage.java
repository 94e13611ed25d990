package io.rolecall.cluster;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.scheduling.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which Nodes Rolecall serves, as far as a command can tell.
 *
 * @param controller whether it runs in controller mode, which serves Windows nodes too
 * @param selected the names of the Nodes that the controller's selector matches, if it has one
 * @param daemonSets where the agents' pods may run; empty if that is not known
 * @param installations the names of those that it is about; empty if that is not known
 */
public record Coverage(
        boolean controller, Optional<Set<String>> selected, List<Workload> daemonSets, Set<String> installations) {
    public static final Coverage AGENTS = new Coverage(false, Optional.empty(), List.of(), Set.of());

    private static final Key OPERATING_SYSTEM = new Key.Label("kubernetes.io/os");

    /** What these installations cover together. A selector that is not among those given takes every Node. */
    static Coverage of(List<Installation> installed, Map<String, Set<String>> nodesBySelector) {
        Set<String> names = installed.stream().map(Installation::name).collect(toSet());
        if (installed.stream().noneMatch(Installation::isController)) {
            return new Coverage(
                    false,
                    Optional.empty(),
                    installed.stream().map(each -> each.pod().placement()).toList(),
                    names);
        }
        List<String> selectors = installed.stream().map(Installation::selector).toList();
        Optional<Set<String>> selected = nodesBySelector.keySet().containsAll(selectors)
                ? Optional.of(selectors.stream()
                        .flatMap(selector -> nodesBySelector.getOrDefault(selector, Set.of()).stream())
                        .collect(toSet()))
                : Optional.empty();
        return new Coverage(true, selected, List.of(), names);
    }

    public Coverage asController() {
        return new Coverage(true, selected, List.of(), installations);
    }

    /** Why the node is not served, if it is not. Within the selector, one on which it has set keys is, whatever its labels. */
    public Optional<String> whyNotServed(NodeState node) {
        if (!selects(node)) {
            return Optional.of("the controller's selector leaves it out");
        }
        if (node.ledger().installations().stream().anyMatch(this::isAbout)) {
            return Optional.empty();
        }
        return UnsupportedNodeKind.of(node)
                .filter(kind -> !(controller && kind == UnsupportedNodeKind.WINDOWS))
                .map(kind -> "it is " + kind.describe())
                .or(() -> isLeftOut(node)
                        ? Optional.of("the DaemonSet's nodeSelector or affinity leaves it out")
                        : Optional.empty());
    }

    public boolean serves(NodeState node) {
        return whyNotServed(node).isEmpty();
    }

    /** Whether the controller's selector, if there is one, matches the node. */
    public boolean selects(NodeState node) {
        return selected.map(names -> names.contains(node.name())).orElse(true);
    }

    private boolean isAbout(String owner) {
        return installations.isEmpty()
                || installations.stream().anyMatch(installation -> Ledger.belongsTo(installation, owner));
    }

    private boolean isLeftOut(NodeState node) {
        return !daemonSets.isEmpty() && daemonSets.stream().noneMatch(pods -> maySelect(pods, node));
    }

    /** Every kubelet sets the label kubernetes.io/os. A Node without it has yet to get its labels, so it cannot be judged by them. */
    public static boolean maySelect(Workload pods, NodeState node) {
        return node.get(OPERATING_SYSTEM) == null || pods.selects(node);
    }
}
