package io.rolecall.core.plan;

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
import java.util.stream.Stream;

/** The values that rules read. Labels appear as they were before the agent's changes, so that a rule cannot depend on its own result. */
record Inputs(Facts facts, NodeState node, Map<Variable, String> bound, Optional<Variable> each) {
    Inputs(Facts facts, NodeState node) {
        this(facts, node, Map.of(), Optional.empty());
    }

    /** These inputs, with what a regex has captured. */
    Inputs withCaptures(Map<String, String> captures) {
        Map<Variable, String> more = new HashMap<>(bound);
        captures.forEach((name, text) -> more.put(new Variable(Variable.Scope.MATCH, name), text));
        return new Inputs(facts, node, more, each);
    }

    /** These inputs, for one run of a {@code forEach}. */
    Inputs withEach(Variable source, String value) {
        Map<Variable, String> more = new HashMap<>(bound);
        more.put(Variable.EACH_NAME, source.name());
        more.put(Variable.EACH_VALUE, value);
        return new Inputs(facts, node, more, Optional.of(source));
    }

    /** The labels that a {@code forEach} may go through. Rolecall's own are not among them, so that no rule depends on its own result. */
    Map<String, String> originalLabels() {
        Map<String, String> labels = new TreeMap<>();
        Stream.concat(node.values().keySet().stream(), node.ledger().entries().keySet().stream())
                .filter(key -> key instanceof Key.Label && !key.name().startsWith(Key.Annotation.RESERVED_PREFIX))
                .forEach(key -> labels.compute(key.name(), (_, _) -> node.original(key)));
        return labels;
    }

    /** For messages, such as {@code tag team is "a"}. The tag or label of a {@code forEach} goes by its own name. */
    String describe(Variable variable) {
        Variable named = variable.scope() == Variable.Scope.EACH ? each.orElseThrow() : variable;
        return read(variable.scope() == Variable.Scope.EACH ? Variable.EACH_VALUE : variable)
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
            case MATCH, EACH -> new Reading.Known<>(Optional.ofNullable(bound.get(variable)), "the rule");
        };
    }

    /** All that the rules' results take from a Node's labels. While this stays equal, they need not be decided again. */
    record OfNode(Map<String, List<Optional<String>>> labelsRead, boolean controlPlane) {}

    static OfNode ofNode(RuleSet rules, NodeState node) {
        Map<String, List<Optional<String>>> labels = new HashMap<>();
        for (String name : LabelsRead.of(rules).on(node)) {
            // Rules read this installation's labels as they were before its changes, and any other label as it is now.
            Key key = new Key.Label(name);
            labels.put(name, List.of(Optional.ofNullable(node.original(key)), Optional.ofNullable(node.get(key))));
        }
        return new OfNode(labels, node.hasControlPlaneLabel());
    }
}
