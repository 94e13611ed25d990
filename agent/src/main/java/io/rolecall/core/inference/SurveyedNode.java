package io.rolecall.core.inference;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What there is to learn from one Node.
 *
 * @param values its tags, metadata and labels, as a rule would read them
 */
public record SurveyedNode(
        String name, Optional<Cloud> cloud, Map<Variable, String> values, RoleKeys roleKeys, boolean controlPlane) {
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
        return new SurveyedNode(node.name(), facts.cloud(), values, RoleKeys.of(node), node.hasControlPlaneLabel());
    }
}
