package io.rolecall.core.plan;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Which of a Node's labels some rules read.
 *
 * @param names those that they name outright
 * @param patterns the globs and regexes of their {@code forEach}
 */
public record LabelsRead(Set<String> names, List<TextPattern> patterns) {
    public static LabelsRead of(RuleSet rules) {
        return new LabelsRead(
                rules.rules().stream()
                        .flatMap(rule -> rule.variables().stream())
                        .filter(read -> read.scope() == Variable.Scope.NODE_LABELS)
                        .map(Variable::name)
                        .collect(toSet()),
                rules.rules().stream()
                        .flatMap(rule -> rule.forEachOf(Variable.Scope.NODE_LABELS).stream())
                        .toList());
    }

    public boolean includes(String name) {
        return names.contains(name) || TextPattern.anyMatches(patterns, name);
    }

    /** Those that are named, and those that match on this Node, including any that Rolecall has removed there. */
    public Set<String> on(NodeState node) {
        if (patterns.isEmpty()) {
            return names;
        }
        Stream<String> matching = Stream.concat(
                        node.values().keySet().stream(), node.ledger().entries().keySet().stream())
                .filter(Key.Label.class::isInstance)
                .map(Key::name)
                .filter(this::includes);
        return Stream.concat(names.stream(), matching).collect(toCollection(TreeSet::new));
    }
}
