package io.rolecall.core.inference;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Variable;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rules for a fleet, with what a person needs to judge them.
 *
 * @param fromNames whether the fleet had no roles to speak of, so that they are made from a tag or from the pools' names
 * @param permittedRoles the only roles that the rules may give; empty if they may give any
 * @param nodes how many nodes it was drafted from
 * @param examples one for each kind of node
 * @param outliers the nodes that have something else than the rules would give them
 * @param unlabelled the nodes that have no role yet
 */
public record Draft(
        String roleValue,
        List<Rule> rules,
        boolean fromNames,
        Optional<Set<Key>> permittedRoles,
        int nodes,
        List<Forecast> examples,
        List<Forecast> outliers,
        List<Forecast> unlabelled)
        implements Inference.Result {
    /**
     * One rule.
     *
     * @param basis what it rests on, as a sentence
     * @param namedRoles the placeholder that makes roles of the value which {@code when} reads, if it does that
     * @param keys the other labels and taints that it sets
     */
    public record Rule(
            String name,
            String basis,
            Optional<Selector> when,
            Optional<Selector> unless,
            Optional<NamedRoles> namedRoles,
            RoleKeys keys) {
        RoleKeys givenTo(Member member, String roleValue) {
            if (!when.stream().allMatch(each -> each.selects(member))
                    || unless.stream().anyMatch(each -> each.selects(member))) {
                return RoleKeys.NONE;
            }
            return namedRoles
                    .map(named ->
                            RoleKeys.of(RoleKeys.namedBy(member.traits().getOrDefault(named.trait, "")), roleValue))
                    .orElse(keys);
        }
    }

    /**
     * Roles that are made of a trait's value.
     *
     * @param isRequired whether a new node that lacks them is a problem, so that it stays gated and says why
     */
    public record NamedRoles(Trait trait, String placeholder, boolean isRequired) {}

    /** A condition: the trait has one of these values or, if there are none, any value. */
    public record Selector(Trait trait, Set<String> values) {
        static Selector anyValueOf(Trait trait) {
            return new Selector(trait, Set.of());
        }

        static Optional<Selector> of(Trait trait, Collection<Group> groups) {
            Set<String> values = groups.stream().map(group -> group.value).collect(toSet());
            return values.isEmpty() ? Optional.empty() : Optional.of(new Selector(trait, values));
        }

        public Variable variable() {
            return trait.variable;
        }

        public List<Match> matches() {
            return values.isEmpty()
                    ? List.of(trait.any())
                    : values.stream().sorted().map(trait::only).toList();
        }

        boolean selects(Member member) {
            String value = member.traits().get(trait);
            return value != null && (values.isEmpty() || values.contains(value));
        }
    }

    /** A glob or a regex. */
    public record Match(String pattern, boolean isRegex) {}

    /**
     * A node, and what the rules give a new one like it.
     *
     * @param kind a clause that gives the values which the rules read of it; empty if it has none of them
     */
    public record Forecast(SurveyedNode node, String kind, RoleKeys expected) {}

    static List<Trait> traitsOf(List<Rule> rules) {
        return rules.stream()
                .flatMap(rule -> Stream.concat(
                        Stream.concat(rule.when.stream(), rule.unless.stream()).map(Selector::trait),
                        rule.namedRoles.stream().map(NamedRoles::trait)))
                .distinct()
                .toList();
    }

    /** What the rules read. */
    public Set<Variable> variables() {
        return traitsOf(rules).stream().map(trait -> trait.variable).collect(toCollection(LinkedHashSet::new));
    }
}
