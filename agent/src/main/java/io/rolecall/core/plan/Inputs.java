package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values that rules read. Labels appear as they were before the agent's changes, so that a rule cannot depend on its own result. */
record Inputs(Facts facts, NodeState node) {

    Reading<Optional<String>> read(Variable variable) {
        return switch (variable.scope()) {
            case TAGS -> facts.tag(variable.name());
            case METADATA -> facts.metadata(variable.name());
            case NODE_LABELS ->
                new Reading.Known<>(Optional.ofNullable(node.original(new Key.Label(variable.name()))), "Node");
            case NODE_NAME -> new Reading.Known<>(Optional.of(node.name()), "Node");
        };
    }

    /** All that the rules' verdicts take from a Node's labels. While this stays equal, they need not be decided again. */
    record OfNode(Map<String, List<Optional<String>>> labelsRead, boolean controlPlane) {}

    static OfNode ofNode(RuleSet rules, NodeState node) {
        Map<String, List<Optional<String>>> labels = new HashMap<>();
        for (Rule rule : rules.rules()) {
            for (Variable read : rule.variables()) {
                if (read.scope() == Variable.Scope.NODE_LABELS) {
                    // Rules read this instance's labels as they were before its changes, and any other as it is now.
                    Key key = new Key.Label(read.name());
                    labels.put(
                            read.name(),
                            List.of(Optional.ofNullable(node.original(key)), Optional.ofNullable(node.get(key))));
                }
            }
        }
        return new OfNode(labels, node.hasControlPlaneLabel());
    }
}
