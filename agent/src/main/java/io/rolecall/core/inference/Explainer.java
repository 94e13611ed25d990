package io.rolecall.core.inference;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.core.node.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds, for each role and each role taint, the groups that should have it. A fact that fits exactly beats the majority of each pool.
 * The work for a key depends only on the nodes that have it, so the whole grows with the fleet and no faster.
 */
final class Explainer {
    /** Outliers can share a trait by chance. So one that does not fit exactly has to put right this many more nodes than the pools do. */
    private static final int SMALLEST_GAIN = 5;

    /**
     * One way to give a key.
     *
     * @param wrong how many labelled nodes it is wrong on
     * @param reachesUnlabelled whether it gives the key to a node that has no roles yet
     */
    private record Explanation(List<Group> groups, long wrong, boolean reachesUnlabelled) {
        Trait trait() {
            return groups.getFirst().trait;
        }
    }

    /** Among equals, a tag that says what a machine is for outlasts a pool, and a pool outlasts any other fact. */
    private static final Comparator<Explanation> BEST = comparingLong(Explanation::wrong)
            .thenComparing(each -> each.trait().kind != Trait.Kind.ROLE_TAG)
            .thenComparing(Explanation::reachesUnlabelled)
            .thenComparing(each -> !each.groups().getFirst().isPool)
            .thenComparing(Explanation::trait, Trait.PREFERENCE);

    private final Fleet fleet;
    private final Map<String, List<Key>> givenByTag = new HashMap<>();
    private final long withTags;
    private final long workers;

    Explainer(Fleet fleet, Optional<RoleTag> roleTag) {
        this.fleet = fleet;
        for (Group group : roleTag.map(RoleTag::named).orElse(List.of())) {
            List<Key> roles = group.namedRoles();
            group.members.forEach(member -> givenByTag.put(member.node().name(), roles));
        }
        withTags = fleet.count(SurveyedNode::hasFacts);
        workers = fleet.count(node -> !node.hasRoleFromInstaller());
    }

    /** What each group is to be given, apart from the roles that the role tag gives. */
    Map<Group, RoleKeys> explain() {
        Map<Map.Entry<Key, String>, List<Member>> holdersByKey = new HashMap<>();
        fleet.members.forEach(member -> member.roleKeys()
                .shape()
                .keys()
                .forEach((key, value) -> holdersByKey
                        .computeIfAbsent(Map.entry(key, value), _ -> new ArrayList<>())
                        .add(member)));
        Map<Group, RoleKeys> given = new HashMap<>();
        holdersByKey.forEach((entry, holders) -> {
            Key key = entry.getKey();
            Map<Group, List<Member>> held = new HashMap<>();
            holders.forEach(holder -> fleet.usableGroupsOf(holder)
                    .forEach(group ->
                            held.computeIfAbsent(group, _ -> new ArrayList<>()).add(holder)));
            for (Group group : best(key, holders, held).map(Explanation::groups).orElse(List.of())) {
                given.merge(group, RoleKeys.mostUsual(key, requireNonNull(held.get(group))), RoleKeys::with);
            }
        });
        return given;
    }

    private Optional<Explanation> best(Key key, List<Member> holders, Map<Group, List<Member>> held) {
        Predicate<Member> isOpen = holder ->
                !givenByTag.getOrDefault(holder.node().name(), List.of()).contains(key);
        long toExplain = holders.stream().filter(isOpen).count();
        // All the pools together are one candidate, and so are the groups of each trait.
        Map<Optional<Trait>, List<Group>> candidates = held.entrySet().stream()
                .filter(each -> each.getValue().size() > against(each.getKey(), each.getValue())
                        && each.getValue().stream().anyMatch(isOpen))
                .map(Map.Entry::getKey)
                // A role that one node of many has, and no other in the fleet, was somebody's experiment.
                .filter(group -> holders.size() > 1 || group.members.size() <= 2 || group.names(key))
                .collect(groupingBy(group -> group.isPool ? Optional.empty() : Optional.of(group.trait)));
        Function<List<Group>, Explanation> score = groups -> {
            long wrong = toExplain;
            boolean reachesUnlabelled = false;
            for (Group group : groups) {
                List<Member> own = requireNonNull(held.get(group));
                wrong += against(group, own) - own.stream().filter(isOpen).count();
                reachesUnlabelled |= group.members.size() > own.size() + against(group, own);
            }
            return new Explanation(groups, wrong, reachesUnlabelled);
        };
        Explanation byPools = score.apply(requireNonNullElse(candidates.remove(Optional.<Trait>empty()), List.of()));
        return Stream.concat(
                        Stream.of(byPools).filter(each -> !each.groups().isEmpty()),
                        candidates.values().stream()
                                .map(score)
                                .filter(each -> isCredible(each, key, toExplain, byPools)))
                .min(BEST);
    }

    /** How many of a group's labelled nodes lack what these of its nodes have. */
    private static long against(Group group, List<Member> holders) {
        return group.labelled
                - holders.stream().filter(holder -> holder.node().isLabelled()).count();
    }

    /** A pool is taken on trust. Any other fact has to fit too well for chance, and to tell these nodes from some others. */
    private boolean isCredible(Explanation fact, Key key, long toExplain, Explanation byPools) {
        Trait trait = fact.trait();
        boolean fits = fact.wrong() == 0
                || (3 * fact.wrong() <= byPools.wrong() && byPools.wrong() - fact.wrong() >= SMALLEST_GAIN);
        boolean isMeant =
                trait.kind == Trait.Kind.ROLE_TAG || fact.groups().stream().allMatch(group -> group.names(key));
        long reached =
                fact.groups().stream().mapToLong(group -> group.members.size()).sum();
        // A machine type that only the control plane lacks would make a worker of the next server of that type.
        long comparable =
                trait.isLabel() ? workers : trait.kind == Trait.Kind.METADATA ? Math.min(workers, withTags) : withTags;
        boolean overridesTheCloud =
                trait.isLabel() && byPools.groups().stream().anyMatch(pool -> !pool.trait.isLabel());
        return fits
                && (isMeant || 2L * fact.groups().size() <= toExplain)
                && reached < comparable
                && !overridesTheCloud;
    }
}
