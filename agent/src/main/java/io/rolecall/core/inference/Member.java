package io.rolecall.core.inference;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.pools.PoolNames;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A node, with its values of the traits that a rule may rest on.
 *
 * @param pool the trait that best says which pool it is in, if any does
 */
record Member(SurveyedNode node, Map<Trait, String> traits, Optional<Trait> pool) {
    static List<Member> of(List<SurveyedNode> fleet) {
        // Where a cloud ignores the case of tags' names, the first spelling stands for all.
        Map<String, Variable> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> mixedGroups = groupsWithSeveralNames(fleet);
        List<Map<Variable, String>> usable = new ArrayList<>();
        Map<Variable, Set<String>> values = new HashMap<>();
        for (SurveyedNode node : fleet) {
            Cloud cloud = node.cloud().orElse(Cloud.NONE);
            Map<Variable, String> own = new HashMap<>();
            node.values()
                    .forEach((variable, value) -> own.put(
                            variable.scope() == Variable.Scope.TAGS
                                            && cloud.tagNames().ignoresCase()
                                    ? spellings.computeIfAbsent(variable.name(), _ -> variable)
                                    : variable,
                            value));
            own.keySet().removeIf(variable -> cloud.isSecretTag(variable.name()));
            if (!own.containsKey(Trait.GROUP) || mixedGroups.contains(own.get(Trait.GROUP))) {
                own.remove(Trait.NAME);
            }
            own.forEach((variable, value) ->
                    values.computeIfAbsent(variable, _ -> new HashSet<>()).add(value));
            usable.add(own);
        }
        Map<Variable, List<Trait>> traits = new HashMap<>();
        values.forEach((variable, all) -> traits.put(variable, Trait.of(variable, all)));
        return IntStream.range(0, fleet.size())
                .mapToObj(i -> of(fleet.get(i), usable.get(i), traits))
                .toList();
    }

    private static Member of(SurveyedNode node, Map<Variable, String> values, Map<Variable, List<Trait>> traits) {
        Map<Trait, String> own = new HashMap<>();
        values.forEach((variable, value) -> traits.getOrDefault(variable, List.of())
                .forEach(trait -> trait.read(value).ifPresent(part -> own.put(trait, part))));
        return new Member(
                node,
                own,
                own.entrySet().stream()
                        .filter(each -> each.getKey().kind.namesPools() && !PoolNames.looksGenerated(each.getValue()))
                        .map(Map.Entry::getKey)
                        .min(Trait.PREFERENCE));
    }

    /** The tag {@code Name} says something of the next machine only where a group gives all its machines the same. */
    private static Set<String> groupsWithSeveralNames(List<SurveyedNode> fleet) {
        Map<String, Set<String>> names = fleet.stream()
                .map(SurveyedNode::values)
                .collect(groupingBy(
                        values -> values.getOrDefault(Trait.GROUP, ""),
                        mapping(values -> values.getOrDefault(Trait.NAME, ""), toSet())));
        names.values().removeIf(ofGroup -> ofGroup.size() == 1);
        return names.keySet();
    }

    RoleKeys roleKeys() {
        return node.roleKeys();
    }
}
