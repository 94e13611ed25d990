package io.rolecall.core.inference;

import static java.util.stream.Collectors.toCollection;

import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Variable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rules for a fleet, with what a person needs to judge them.
 *
 * @param fromNames whether the fleet had no roles to speak of, so that they are made from the pools' names
 * @param examples one for each kind of node
 */
public record Draft(
        String roleValue, List<Rule> rules, boolean fromNames, List<Example> examples, List<Outlier> outliers)
        implements Inference.Result {
    /**
     * One rule.
     *
     * @param basis what it rests on, as a sentence
     * @param roles the entries of its {@code roles}, which may have a placeholder
     * @param keys the labels and taints that it sets besides
     */
    public record Rule(
            String name,
            String basis,
            Optional<Selector> when,
            Optional<Selector> unless,
            List<String> roles,
            Map<Key, String> keys,
            Set<Key> removed,
            Optional<RoleTag> roleTag) {}

    /**
     * A tag whose value is the role. Its rule is required, and only these roles are permitted, so that a new node with a wrong tag
     * stays gated and says why.
     */
    public record RoleTag(Variable tag, Set<Key> roles) {}

    /** A condition: the variable has a value that one of these matches. */
    public record Selector(Variable variable, List<Match> matches) {}

    /** A glob or a regex. */
    public record Match(String pattern, boolean isRegex) {}

    /**
     * A node, and what the rules give a new one like it.
     *
     * @param name a clause that says what kind of node it is
     * @param named the variable whose value that clause gives for its pool, which no rule may turn out to read
     */
    public record Example(String name, Optional<Variable> named, SurveyedNode node, RoleKeys expected) {}

    /**
     * A node that has something else than the rules would give it.
     *
     * @param pool a clause that says which pool it is in
     * @param named the variable whose value that clause gives
     * @param clear whether that pool has a majority to go by
     */
    public record Outlier(SurveyedNode node, String pool, Optional<Variable> named, boolean clear, RoleKeys expected) {}

    /** What the rules read. */
    public Set<Variable> variables() {
        return rules.stream()
                .flatMap(rule -> Stream.concat(
                        Stream.concat(rule.when.stream(), rule.unless.stream()).map(Selector::variable),
                        rule.roleTag.stream().map(RoleTag::tag)))
                .collect(toCollection(LinkedHashSet::new));
    }
}
