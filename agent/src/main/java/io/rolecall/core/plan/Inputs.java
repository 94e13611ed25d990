package io.rolecall.core.plan;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The values that rules read. Labels appear as they were before the agent's changes, so that a rule cannot depend on its own result. */
record Inputs(Facts facts, NodeState node, Map<Variable, String> bound) {
    Inputs(Facts facts, NodeState node) {
        this(facts, node, Map.of());
    }

    /** These inputs, with what a regex has captured. */
    Inputs withCaptures(Map<String, String> captures) {
        Map<Variable, String> more = new HashMap<>(bound);
        captures.forEach((name, text) -> more.put(new Variable(Variable.Scope.MATCH, name), text));
        return new Inputs(facts, node, more);
    }

    /** These inputs, for one run of a {@code forEach}. */
    Inputs withTag(String name, String value) {
        Map<Variable, String> more = new HashMap<>(bound);
        more.put(Variable.TAG_NAME, name);
        more.put(Variable.TAG_VALUE, value);
        return new Inputs(facts, node, more);
    }

    /** For messages, such as {@code tag team is "a"}. The tag of a {@code forEach} goes by its own name. */
    String describe(Variable variable) {
        Variable named = variable.scope() == Variable.Scope.EACH_TAG
                ? new Variable(Variable.Scope.TAGS, requireNonNull(bound.get(Variable.TAG_NAME)))
                : variable;
        return read(variable.scope() == Variable.Scope.EACH_TAG ? Variable.TAG_VALUE : variable)
                .known()
                .flatMap(value -> value)
                .map(named::describe)
                .orElseGet(() -> named.describe() + " is absent");
    }

    /** The result for a rule that goes through all the tags, while the machine's or its group's cannot be read. */
    Optional<RuleResult.Undecided> unreadTags(Rule rule) {
        if (facts.tags() instanceof Reading.Unknown<Tags> unknown) {
            return Optional.of(RuleResult.Undecided.unread(rule.name(), "the tags", unknown));
        }
        return facts.groupTags() instanceof Reading.Unknown<Tags> unknown
                ? Optional.of(RuleResult.Undecided.unread(rule.name(), "the group's tags", unknown))
                : Optional.empty();
    }

    /** The tags that a {@code forEach} or an import may go through: those whose values are certain, less any that hold secrets. */
    Map<String, String> certainTags() {
        Map<String, String> tags = facts.certainTags()
                .known()
                .map(all -> new TreeMap<>(all.byName()))
                .orElseGet(TreeMap::new);
        tags.keySet().removeIf(cloud()::isSecretTag);
        return tags;
    }

    Cloud cloud() {
        return facts.cloud().orElse(Cloud.NONE);
    }

    Reading<Optional<String>> read(Variable variable) {
        return switch (variable.scope()) {
            case TAGS -> facts.tag(variable.name());
            case METADATA -> facts.metadata(variable.name());
            case NODE_LABELS ->
                new Reading.Known<>(Optional.ofNullable(node.original(new Key.Label(variable.name()))), "Node");
            case NODE_NAME -> new Reading.Known<>(Optional.of(node.name()), "Node");
            case MATCH, EACH_TAG -> new Reading.Known<>(Optional.ofNullable(bound.get(variable)), "the rule");
        };
    }

    /** All that the rules' results take from a Node's labels. While this stays equal, they need not be decided again. */
    record OfNode(Map<String, List<Optional<String>>> labelsRead, boolean controlPlane) {}

    static OfNode ofNode(RuleSet rules, NodeState node) {
        Map<String, List<Optional<String>>> labels = new HashMap<>();
        for (Rule rule : rules.rules()) {
            for (Variable read : rule.variables()) {
                if (read.scope() == Variable.Scope.NODE_LABELS) {
                    // Rules read this installation's labels as they were before its changes,
                    // and any other label as it is now.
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
