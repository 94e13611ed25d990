package io.rolecall.core.inference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes as few rules as will give each group its keys. Where that is safe, it makes them hold for a pool that does not exist yet. */
final class RuleDrafter {
    private static final int MAX_NAME = 60;

    private final Fleet fleet;
    private final String roleValue;
    private final List<Draft.Rule> rules = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    RuleDrafter(Fleet fleet, String roleValue) {
        this.fleet = fleet;
        this.roleValue = roleValue;
    }

    List<Draft.Rule> rules() {
        return List.copyOf(rules);
    }

    void addRoleTag(RoleTag tag) {
        boolean isOnEveryNode =
                fleet.members.stream().allMatch(member -> member.traits().containsKey(tag.trait()));
        String basis = "The " + tag.trait().variable.describe() + " is the name of a role, which " + tag.agreeing()
                + " of " + Text.count(size(tag.named()), "node") + " have already. Add any new role to permit.labels.";
        add(
                "role-from-" + tag.trait().variable.name(),
                basis,
                !fleet.allowsOpenRules
                        ? Draft.Selector.of(tag.trait(), tag.named())
                        : isOnEveryNode ? Optional.empty() : Optional.of(Draft.Selector.anyValueOf(tag.trait())),
                fleet.allowsOpenRules ? Draft.Selector.of(tag.trait(), tag.exceptions()) : Optional.empty(),
                Optional.of(namedRoles(tag.trait(), tag.named(), true)),
                RoleKeys.NONE);
    }

    void addForEveryNode(RoleKeys keys) {
        add(
                nameOf(keys),
                "Nothing tells the nodes apart, and most of those that have roles have this.",
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                keys);
    }

    /** {@code fewestNamed} is how many pools must have a role of their own name before any new pool gets one. */
    void addGroups(Map<Group, RoleKeys> given, int fewestNamed) {
        Map<Trait, List<Group>> pools =
                fleet.pools.stream().collect(groupingBy(pool -> pool.trait, LinkedHashMap::new, toList()));
        Map<Group, RoleKeys> rest = new HashMap<>(given);
        pools.forEach((trait, ofTrait) -> {
            addByName(trait, ofTrait, rest, fewestNamed);
            addKeys(trait, ofTrait, rest);
        });
        fleet.byTrait.forEach((trait, groups) -> addKeys(trait, groups, rest));
    }

    /** If most pools have a role of their own name, one rule gives it to them all, and takes it out of {@code given}. */
    private void addByName(Trait trait, List<Group> pools, Map<Group, RoleKeys> given, int fewestNamed) {
        Map<Boolean, List<Group>> hasItsName = pools.stream()
                .filter(pool -> given.containsKey(pool)
                        || pool.labelled > 0
                        || pool.namedRoles().isEmpty())
                .collect(partitioningBy(pool -> !pool.namedRoles().isEmpty()
                        && given.getOrDefault(pool, RoleKeys.NONE).covers(RoleKeys.of(pool.namedRoles(), roleValue))));
        List<Group> named = requireNonNull(hasItsName.get(true));
        List<Group> exceptions = requireNonNull(hasItsName.get(false));
        if (named.size() < fewestNamed
                || 2L * named.size() < pools.stream().filter(given::containsKey).count()
                || trait.placeholder().isEmpty()
                || !mayBeOpen(trait)
                || (!exceptions.isEmpty() && !fleet.rivalsOf(pools).isEmpty())) {
            return;
        }
        add(
                "role-from-pool",
                "The " + trait.variable.describe() + " gives the role of " + Text.count(size(named), "node") + " in "
                        + Text.count(named.size(), "pool") + ", and a new pool gets its name as a role too.",
                Optional.of(Draft.Selector.anyValueOf(trait)),
                Draft.Selector.of(trait, exceptions).or(() -> unlessInAnotherPool(pools)),
                Optional.of(namedRoles(trait, named, false)),
                RoleKeys.NONE);
        named.forEach(pool -> given.computeIfPresent(pool, (_, keys) -> keys.without(pool.namedRoles())));
    }

    /** The keys that the same groups of one trait have go into one rule. */
    private void addKeys(Trait trait, List<Group> groups, Map<Group, RoleKeys> given) {
        Map<Map.Entry<Key, String>, List<Group>> holders = new LinkedHashMap<>();
        groups.forEach(group -> given.getOrDefault(group, RoleKeys.NONE)
                .keys()
                .forEach((key, value) -> holders.computeIfAbsent(Map.entry(key, value), _ -> new ArrayList<>())
                        .add(group)));
        Map<List<Group>, RoleKeys> keysByGroups = new LinkedHashMap<>();
        holders.forEach((key, some) ->
                keysByGroups.merge(some, RoleKeys.of(List.of(key.getKey()), key.getValue()), RoleKeys::with));
        keysByGroups.forEach((some, keys) -> {
            RoleKeys shape = keys.shape();
            String evidence = some.stream()
                            .flatMap(group -> group.members.stream())
                            .filter(member -> member.roleKeys().shape().covers(shape))
                            .count()
                    + " of " + Text.count(size(some), "node") + " that the " + trait.variable.describe()
                    + " selects have this now.";
            boolean isPool = some.getFirst().isPool;
            // A new pool may be one of servers, if the control plane has pools too.
            boolean isOnEveryPool = isPool
                    && some.size() > 1
                    && keys.keys().keySet().stream().allMatch(RoleKeys::isRoleLabel)
                    && fleet.pools.stream().filter(pool -> pool.labelled > 0).count() == some.size()
                    && groups.stream().noneMatch(Group::hasNodeOfInstaller)
                    && mayBeOpen(trait);
            add(
                    nameOf(keys),
                    (isOnEveryPool ? "Every pool has this, so a new one gets it too: " : "") + evidence,
                    isOnEveryPool ? Optional.of(Draft.Selector.anyValueOf(trait)) : Draft.Selector.of(trait, some),
                    isPool ? unlessInAnotherPool(some) : Optional.empty(),
                    Optional.empty(),
                    keys);
        });
    }

    /** Whether a rule for any value of the trait would reach its pools alone, given that a rule has one {@code unless}. */
    private boolean mayBeOpen(Trait trait) {
        List<Group> groups = requireNonNull(fleet.byTrait.get(trait));
        return fleet.allowsOpenRules
                && trait.kind != Trait.Kind.NAME_TAG
                && groups.stream().allMatch(fleet::isUsable)
                && fleet.rivalsOf(groups).size() <= 1;
    }

    private Optional<Draft.Selector> unlessInAnotherPool(List<Group> pools) {
        return fleet.rivalsOf(pools).stream()
                .filter(rival -> pools.stream()
                        .flatMap(pool -> pool.members.stream())
                        .noneMatch(member -> member.traits().containsKey(rival)))
                .findFirst()
                .map(Draft.Selector::anyValueOf);
    }

    private static Draft.NamedRoles namedRoles(Trait trait, List<Group> named, boolean isRequired) {
        boolean lists = named.stream()
                .anyMatch(group -> !Text.pieces(group.value, Roles.SEPARATORS).equals(List.of(group.value)));
        return new Draft.NamedRoles(
                trait, "$(" + trait.placeholder().orElseThrow() + (lists ? "|split" : "") + "|slug)", isRequired);
    }

    private static int size(List<Group> groups) {
        return groups.stream().mapToInt(group -> group.members.size()).sum();
    }

    private static String nameOf(RoleKeys roleKeys) {
        Map.Entry<Key, String> first = requireNonNull(roleKeys.keys().firstEntry());
        return Roles.named(first.getKey(), first.getValue()).orElseThrow()
                + (first.getKey() instanceof Key.Taint ? "-taint" : "");
    }

    private void add(
            String wantedName,
            String basis,
            Optional<Draft.Selector> when,
            Optional<Draft.Selector> unless,
            Optional<Draft.NamedRoles> named,
            RoleKeys keys) {
        String slug = Text.lowerAscii(Syntax.slug(wantedName));
        String stem = slug.substring(0, Math.min(slug.length(), MAX_NAME));
        String name = stem;
        for (int number = 2; !names.add(name); number++) {
            name = stem + "-" + number;
        }
        rules.add(new Draft.Rule(name, basis, when, unless, named, keys));
    }
}
