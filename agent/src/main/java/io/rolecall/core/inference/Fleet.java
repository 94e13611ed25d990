package io.rolecall.core.inference;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.pools.PoolNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The nodes to learn from, grouped by every trait, and the other nodes, which a draft has to leave alone. */
final class Fleet {
    final List<Member> members;

    /** In the order of preference. Each list has a group for each of the trait's values, in order. */
    final Map<Trait, List<Group>> byTrait;

    final List<Group> pools;

    /** Whether a rule may be written for a pool or a role that does not exist yet. */
    final boolean allowsOpenRules;

    private final List<Member> others;
    private final Set<Map.Entry<Trait, String>> valuesOfOthers;
    private final Map<String, List<Group>> groupsByNode = new HashMap<>();
    private final Map<Map.Entry<Trait, String>, Set<Trait>> poolTraitsByValue = new HashMap<>();

    Fleet(List<SurveyedNode> surveyed, List<SurveyedNode> leftOut) {
        List<Member> all =
                Member.of(Stream.concat(surveyed.stream().sorted(comparing(SurveyedNode::name)), leftOut.stream())
                        .toList());
        members = all.subList(0, surveyed.size());
        others = all.subList(surveyed.size(), all.size());
        valuesOfOthers = others.stream()
                .flatMap(other -> other.traits().entrySet().stream())
                .collect(toSet());
        allowsOpenRules = others.isEmpty() && surveyed.stream().noneMatch(SurveyedNode::isOnOpenShift);
        byTrait = group(member -> member.traits().keySet(), false);
        pools = group(member -> member.pool().stream().toList(), true).values().stream()
                .flatMap(List::stream)
                .toList();
        for (Group pool : pools) {
            pool.members.stream()
                    .flatMap(member -> member.traits().entrySet().stream())
                    .filter(value -> value.getKey().kind.namesPools())
                    .forEach(value -> poolTraitsByValue
                            .computeIfAbsent(value, _ -> new HashSet<>())
                            .add(pool.trait));
        }
    }

    private Map<Trait, List<Group>> group(Function<Member, Collection<Trait>> traitsOf, boolean arePools) {
        Map<Trait, Map<String, List<Member>>> sorted = new HashMap<>();
        members.forEach(member -> traitsOf.apply(member)
                .forEach(trait -> sorted.computeIfAbsent(trait, _ -> new TreeMap<>())
                        .computeIfAbsent(requireNonNull(member.traits().get(trait)), _ -> new ArrayList<>())
                        .add(member)));
        Map<Trait, List<Group>> groups = new LinkedHashMap<>();
        sorted.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Trait.PREFERENCE))
                .forEach(ofTrait -> groups.put(
                        ofTrait.getKey(),
                        ofTrait.getValue().entrySet().stream()
                                .map(each -> new Group(ofTrait.getKey(), each.getKey(), arePools, each.getValue()))
                                .toList()));
        groups.values().stream()
                .flatMap(List::stream)
                .filter(this::isUsable)
                .forEach(group -> group.members.forEach(member -> groupsByNode
                        .computeIfAbsent(member.node().name(), _ -> new ArrayList<>())
                        .add(group)));
        return groups;
    }

    /** Whether a rule may name this group: it would still exist once its pool is replaced, and has no node that was left out. */
    boolean isUsable(Group group) {
        return !(group.trait.kind.namesPools() && PoolNames.looksGenerated(group.value))
                && !valuesOfOthers.contains(Map.entry(group.trait, group.value));
    }

    /** The traits that name the pools of those nodes that have one of these groups' values, but belong elsewhere. */
    List<Trait> rivalsOf(List<Group> groups) {
        return groups.stream()
                .flatMap(group -> poolTraitsByValue.getOrDefault(Map.entry(group.trait, group.value), Set.of()).stream()
                        .filter(other -> !other.equals(group.trait)))
                .distinct()
                .sorted(Trait.PREFERENCE)
                .toList();
    }

    List<Group> usableGroupsOf(Member member) {
        return groupsByNode.getOrDefault(member.node().name(), List.of());
    }

    /** How many of the nodes, those that were left out included, pass a test. */
    long count(Predicate<SurveyedNode> test) {
        return Stream.concat(members.stream(), others.stream())
                .map(Member::node)
                .filter(test)
                .count();
    }
}
