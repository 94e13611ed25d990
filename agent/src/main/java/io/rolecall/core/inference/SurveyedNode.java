package io.rolecall.core.inference;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Platform;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What there is to learn from one Node.
 *
 * @param values its tags, metadata and labels, as a rule would read them
 * @param hasRoleFromInstaller whether it is of the control plane or of OpenShift, whose installers give the roles
 */
public record SurveyedNode(
        String name,
        Optional<Cloud> cloud,
        Map<Variable, String> values,
        RoleKeys roleKeys,
        boolean hasRoleFromInstaller,
        boolean isOnOpenShift) {
    /** The tags of the machine's group are left out, since reading them takes more rights. */
    public static SurveyedNode of(NodeState node, Facts facts) {
        Map<Variable, String> values = new HashMap<>();
        facts.tags()
                .known()
                .ifPresent(tags -> tags.byName()
                        .forEach((name, value) -> values.put(new Variable(Variable.Scope.TAGS, name), value)));
        if (facts.machine().known().isPresent()) {
            Machine.FIELDS.forEach(field -> facts.metadata(field)
                    .known()
                    .flatMap(value -> value)
                    .ifPresent(value -> values.put(new Variable(Variable.Scope.METADATA, field), value)));
        }
        node.values().forEach((key, value) -> {
            if (key instanceof Key.Label) {
                values.put(new Variable(Variable.Scope.NODE_LABELS, key.name()), value);
            }
        });
        boolean isOnOpenShift = Platform.OPENSHIFT.shows(node);
        boolean isControlPlane = node.values().entrySet().stream()
                .anyMatch(each -> Roles.isControlPlane(each.getKey(), each.getValue()));
        RoleKeys roleKeys = RoleKeys.of(node).without(isOnOpenShift ? List.of(Roles.label("worker")) : List.of());
        return new SurveyedNode(
                node.name(), facts.cloud(), values, roleKeys, isControlPlane || isOnOpenShift, isOnOpenShift);
    }

    /** A node with no role is one that nobody has labelled yet, and so is no evidence against any role. */
    boolean isLabelled() {
        return hasRoleFromInstaller || roleKeys.hasRole();
    }

    boolean hasFacts() {
        return values.keySet().stream().anyMatch(variable -> variable.scope() != Variable.Scope.NODE_LABELS);
    }
}
