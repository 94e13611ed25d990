package io.rolecall.core.inference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Divides a fleet into pools. A cluster may have several kinds of pool, each named by another trait. So it takes the best trait, sets aside
 * the nodes that have it, and goes on with the rest.
 */
final class PoolFinder {
    private static final int MAX_TRAITS = 8;

    /** A rule for every node that is in no pool reaches future pools too, so it takes more evidence than a stray node or two. */
    private static final int SMALLEST_REST = 3;

    private final List<Member> fleet;
    private final Map<Integer, Long> popularity;
    private final List<Pool> pools = new ArrayList<>();
    private List<Member> rest;

    private PoolFinder(List<Member> fleet) {
        this.fleet = fleet;
        rest = fleet;
        popularity = fleet.stream().collect(groupingBy(Member::shapeId, counting()));
    }

    /** The pools that explain the nodes' roles. Each node is in one, and those of one trait stand together. */
    static List<Pool> byRoles(List<Member> fleet) {
        PoolFinder finder = new PoolFinder(fleet);
        return finder.find(finder::bestForRoles);
    }

    /** Divides into pools a fleet that has no roles to go by. Only a trait whose values would make good roles will do. */
    static List<Pool> byNames(List<Member> fleet) {
        List<Trait.Kind> kinds =
                List.of(Trait.Kind.POOL_TAG, Trait.Kind.POOL_LABEL, Trait.Kind.GROUP, Trait.Kind.ROLE_TAG);
        return new PoolFinder(fleet)
                .find(splits -> splits.stream()
                        .filter(split -> kinds.contains(split.trait().kind))
                        .min(Comparator.comparingInt((Split split) -> kinds.indexOf(split.trait().kind))
                                .thenComparingInt(split -> -split.size())));
    }

    private List<Pool> find(Function<List<Split>, Optional<Split>> choose) {
        for (int traits = 0; traits < MAX_TRAITS; traits++) {
            Split split = choose.apply(Split.allOf(rest)).orElse(null);
            if (split == null) {
                break;
            }
            split.groups()
                    .forEach((value, members) ->
                            pools.add(Pool.byMajority(Optional.of(split.trait()), value, members, popularity)));
            rest = rest.stream()
                    .filter(member -> !member.traits().containsKey(split.trait()))
                    .toList();
        }
        if (!rest.isEmpty()) {
            Pool last = Pool.byMajority(Optional.empty(), "", rest, popularity);
            boolean isEvident = rest.size() - Member.dissenters(rest) >= SMALLEST_REST
                    || pools.stream()
                            .allMatch(pool ->
                                    pool.isControlPlane() || pool.roleKeys().covers(last.roleKeys()));
            pools.add(isEvident ? last : last.giving(RoleKeys.NONE));
        }
        return pools;
    }

    /** A trait that marks pools is taken on trust. Any other has to earn its place, by explaining the roles at least as well. */
    private Optional<Split> bestForRoles(List<Split> splits) {
        Optional<Split> marker = splits.stream()
                .filter(split -> split.trait().kind.marksPools())
                .min(Comparator.comparing((Split split) -> split.trait().kind)
                        .thenComparingInt(split -> -split.size()));
        boolean markerNamesRoles = marker.filter(split -> !split.trait().isLabel() && split.namesRoles())
                .isPresent();
        int wrongWithout = wrongIfLeftOver(rest);
        record Scored(Split split, boolean namesRoles, double gain) {}
        return splits.stream()
                .filter(split -> !split.trait().kind.marksPools() && !markerNamesRoles)
                .map(split -> new Scored(split, split.namesRoles(), gain(split, wrongWithout)))
                .filter(each -> each.namesRoles() || each.gain() >= 1)
                .filter(each -> marker.map(best -> each.split().trait().kind.compareTo(best.trait().kind) < 0
                                || (each.namesRoles()
                                        && each.split().trait().variable.scope() == Variable.Scope.TAGS))
                        .orElse(true))
                .sorted(Comparator.comparing(
                                (Scored each) -> each.split().trait().isLabel())
                        .thenComparing(each -> !each.namesRoles())
                        .thenComparingDouble(each -> -each.gain()))
                .map(Scored::split)
                .filter(split -> split.fitsMostNodes() && !isCoarserThanPools(split) && !reachesOtherPools(split))
                .findFirst()
                .or(() -> marker);
    }

    /** Once there are pools, a node that no rule reaches gets nothing. Until then, one rule could serve for all. */
    private int wrongIfLeftOver(List<Member> members) {
        return pools.stream().allMatch(Pool::isControlPlane) ? Member.dissenters(members) : Member.withRoles(members);
    }

    /** How many more nodes the trait gets right. Each value costs something, since a trait with one for each node would explain anything. */
    private double gain(Split split, int wrongWithout) {
        boolean isSameOnAll = split.groups().size() == 1 && split.size() == fleet.size();
        if (isSameOnAll || split.members().noneMatch(Member::hasRoles)) {
            return 0;
        }
        List<Member> others = rest.stream()
                .filter(member -> !member.traits().containsKey(split.trait()))
                .toList();
        double price = split.trait().kind == Trait.Kind.ROLE_TAG ? 0.25 : 1;
        long unnamed = split.groups().entrySet().stream()
                .filter(group -> group.getValue().stream()
                        .noneMatch(member -> split.trait().names(group.getKey(), member.roleKeys())))
                .count();
        return wrongWithout - split.dissenters() - wrongIfLeftOver(others) - price * unnamed;
    }

    /** Whether it lumps together pools whose roles differ, as a tag {@code Role} does that is {@code agent} on all of them. */
    private static boolean isCoarserThanPools(Split split) {
        return split.groups().values().stream()
                .anyMatch(group -> Member.dissenters(group)
                        > group.stream()
                                .collect(groupingBy(member -> member.marker()
                                        .map(marker -> List.of(
                                                marker,
                                                requireNonNull(member.traits().get(marker))))))
                                .values()
                                .stream()
                                .mapToInt(Member::dissenters)
                                .sum());
    }

    /** Whether a rule on it would also give its keys to the pools that have been found already, which do not have them. */
    private boolean reachesOtherPools(Split split) {
        Map<String, RoleKeys> roleKeysOf = new HashMap<>();
        split.groups()
                .forEach((value, members) -> roleKeysOf.put(
                        value,
                        Pool.byMajority(Optional.of(split.trait()), value, members, popularity)
                                .roleKeys()));
        return pools.stream()
                .anyMatch(pool -> pool.members().stream()
                        .anyMatch(member -> !pool.roleKeys()
                                .covers(roleKeysOf.getOrDefault(member.traits().get(split.trait()), RoleKeys.NONE))));
    }
}
