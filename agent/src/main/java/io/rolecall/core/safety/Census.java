package io.rolecall.core.safety;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the rest of the cluster means for a plan whose wait is over: which Nodes count against the budget, and which would keep
 * each role. It need not cover every Node, only enough to reach the limit or to find one that keeps a role.
 */
public final class Census {
    /** Two are enough, since at most one of them is the Node in question. */
    private static final int KEEPERS_TO_REMEMBER = 2;

    /** A role, and the label selector that finds the Nodes which have it in this form. */
    public record RoleLabel(String role, String selector) {
        static Optional<RoleLabel> of(Key key, String value) {
            return Roles.granted(key, value)
                    .map(role ->
                            new RoleLabel(role, key.name().equals(Roles.LEGACY_LABEL) ? key.with(value) : key.name()));
        }

        /** The role that the change takes away. Another value for a label such as {@code node-role.kubernetes.io/web} takes none. */
        static Optional<RoleLabel> takenBy(Change change) {
            String before = change.before();
            String after = change.after();
            Optional<RoleLabel> had = before == null ? Optional.empty() : of(change.key(), before);
            return after != null && had.equals(of(change.key(), after)) ? Optional.empty() : had;
        }
    }

    private final Set<String> counted = new HashSet<>();
    private final Map<RoleLabel, Set<String>> keepers = new HashMap<>();

    /** Notes a Node that waits, or that has gone ahead with no approval within the period. */
    public void count(String nodeName) {
        counted.add(nodeName);
    }

    public int size() {
        return counted.size();
    }

    /** Notes the roles that a Node has and does not wait to lose. One that waits with some or all of its changes unrecorded may lose any. */
    public void addRolesOf(NodeState node) {
        Collection<Waiting> plans = node.ledger().waiting().values();
        if ((plans.isEmpty() && node.get(Waiting.LABEL) != null)
                || plans.stream().anyMatch(plan -> plan.unlisted() > 0)) {
            return;
        }
        Set<RoleLabel> losing = plans.stream()
                .flatMap(plan -> plan.changes().stream())
                .flatMap(change -> RoleLabel.takenBy(change).stream())
                .collect(toSet());
        node.values()
                .forEach((key, value) -> RoleLabel.of(key, value)
                        .filter(role -> !losing.contains(role))
                        .map(role -> keepers.computeIfAbsent(role, _ -> new HashSet<>()))
                        .filter(names -> names.size() < KEEPERS_TO_REMEMBER)
                        .ifPresent(names -> names.add(node.name())));
    }

    /** Why the Node's plan has to be held, if it has. */
    Optional<String> objection(String nodeName, int maxNodes, List<RoleLabel> rolesTaken) {
        if (size() + (counted.contains(nodeName) ? 0 : 1) > maxNodes) {
            return Optional.of(
                    "more than " + Text.count(maxNodes, "node") + " would be disrupted within safety.period");
        }
        return rolesTaken.stream()
                .filter(role -> keepers.getOrDefault(role, Set.of()).stream().allMatch(nodeName::equals))
                .findFirst()
                .map(role -> "no other node would keep the role " + role.role());
    }
}
