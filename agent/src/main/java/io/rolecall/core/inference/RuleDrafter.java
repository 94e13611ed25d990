package io.rolecall.core.inference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Makes as few rules as will give each pool its roles and role taints. Where it can, it makes them hold for a pool that does not exist yet. */
final class RuleDrafter {
    private static final int MAX_NAME = 60;

    private final List<Pool> pools;
    private final String roleValue;
    private final boolean fromNames;
    private final List<Draft.Rule> rules = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    private RuleDrafter(List<Pool> pools, String roleValue, boolean fromNames) {
        this.pools = pools;
        this.roleValue = roleValue;
        this.fromNames = fromNames;
    }

    static List<Draft.Rule> draft(List<Pool> pools, List<Overlay> overlays, String roleValue, boolean fromNames) {
        RuleDrafter drafter = new RuleDrafter(pools, roleValue, fromNames);
        pools.stream()
                .collect(groupingBy(Pool::trait, LinkedHashMap::new, toList()))
                .forEach((trait, poolsOfTrait) -> trait.ifPresentOrElse(
                        present -> drafter.draftTrait(present, poolsOfTrait),
                        () -> drafter.draftRest(poolsOfTrait.getFirst())));
        for (Overlay overlay : overlays) {
            List<Member> reached = pools.stream()
                    .flatMap(pool -> pool.members().stream())
                    .filter(overlay::reaches)
                    .toList();
            drafter.add(
                    overlay.roleKeys(),
                    "Whatever their pool, " + evidence(reached, overlay.roleKeys(), overlay.trait()),
                    Optional.of(overlay.trait().among(overlay.values())),
                    Optional.empty());
        }
        return drafter.rules;
    }

    /** The rules for the pools that one trait names. Keys that the same pools have go into one rule. */
    private void draftTrait(Trait trait, List<Pool> poolsOfTrait) {
        List<Pool> named = draftByName(trait, poolsOfTrait);
        Map<Map.Entry<Key, String>, List<Pool>> holders = new LinkedHashMap<>();
        for (Pool pool : poolsOfTrait) {
            pool.roleKeys()
                    .without(named.contains(pool) ? RoleKeys.namedBy(pool.value()) : List.of())
                    .keys()
                    .forEach((key, value) -> holders.computeIfAbsent(Map.entry(key, value), _ -> new ArrayList<>())
                            .add(pool));
        }
        Map<List<String>, NavigableMap<Key, String>> keysByValues = new LinkedHashMap<>();
        holders.forEach((key, some) -> keysByValues
                .computeIfAbsent(some.stream().map(Pool::value).toList(), _ -> new TreeMap<>())
                .put(key.getKey(), key.getValue()));
        keysByValues.forEach((values, keys) -> draftKeys(trait, poolsOfTrait, values, new RoleKeys(keys)));
    }

    /** If most pools have a role of their own name, one rule gives it to them all. This returns those pools. */
    private List<Pool> draftByName(Trait trait, List<Pool> poolsOfTrait) {
        List<Pool> named = poolsOfTrait.stream()
                .filter(pool -> hasRolesOfName(pool, pool.value()))
                .toList();
        Set<String> exceptions = valuesOn(trait, (pool, value) -> !hasRolesOfName(pool, value));
        long withRoles =
                poolsOfTrait.stream().filter(pool -> !pool.roleKeys().isEmpty()).count();
        boolean isWorthIt = named.size() >= (fromNames || trait.kind == Trait.Kind.ROLE_TAG ? 1 : 2)
                && 2L * named.size() >= withRoles;
        if (!isWorthIt
                || trait.placeholder().isEmpty()
                || named.stream().map(Pool::value).anyMatch(exceptions::contains)) {
            return List.of();
        }
        List<Member> members =
                named.stream().flatMap(pool -> pool.members().stream()).toList();
        long agreeing = members.stream()
                .filter(member -> member.roleKeys()
                        .hasRolesNamedBy(requireNonNull(member.traits().get(trait))))
                .count();
        boolean lists =
                named.stream().anyMatch(pool -> RoleKeys.namedBy(pool.value()).size() > 1);
        boolean isRoleTag = trait.kind == Trait.Kind.ROLE_TAG;
        boolean isOnEveryNode = pools.stream()
                .flatMap(pool -> pool.members().stream())
                .allMatch(member -> member.traits().containsKey(trait));
        Set<Key> roles = valuesOn(trait, (_, value) -> !exceptions.contains(value)).stream()
                .flatMap(value -> RoleKeys.namedBy(value).stream())
                .collect(toCollection(TreeSet::new));
        rules.add(new Draft.Rule(
                unique("role-from-" + (trait.kind.marksPools() ? "pool" : trait.variable.name())),
                "The " + trait.variable.describe() + " is the name of a role"
                        + (fromNames
                                ? ". It covers " + Text.count(members.size(), "node")
                                : " on " + agreeing + " of " + Text.count(members.size(), "node"))
                        + " in " + Text.count(named.size(), "pool")
                        + (isRoleTag
                                ? ". Add any new role to permit.labels."
                                : ", and a new pool gets its name as a role too."),
                isRoleTag && isOnEveryNode ? Optional.empty() : Optional.of(trait.any()),
                exceptions.isEmpty() ? Optional.empty() : Optional.of(trait.among(exceptions)),
                List.of("$(" + trait.placeholder().orElseThrow() + (lists ? "|split" : "") + "|slug)"),
                Map.of(),
                Set.of(),
                isRoleTag ? Optional.of(new Draft.RoleTag(trait.variable, roles)) : Optional.empty()));
        return named;
    }

    private boolean hasRolesOfName(Pool pool, String value) {
        List<Key> roles = RoleKeys.namedBy(value);
        // A separator with only one role beside it could change the hash that slug adds.
        return !roles.isEmpty()
                && (roles.size() > 1 || Text.pieces(value, Roles.SEPARATORS).equals(List.of(value)))
                && roles.stream()
                        .allMatch(
                                role -> roleValue.equals(pool.roleKeys().keys().get(role)));
    }

    private void draftKeys(Trait trait, List<Pool> poolsOfTrait, List<String> values, RoleKeys roleKeys) {
        List<Member> members = poolsOfTrait.stream()
                .filter(pool -> values.contains(pool.value()))
                .flatMap(pool -> pool.members().stream())
                .toList();
        Set<String> exceptions = valuesOn(trait, (pool, _) -> !pool.roleKeys().covers(roleKeys));
        boolean allHaveIt = values.size() > 1
                && trait.kind.marksPools()
                && roleKeys.keys().keySet().stream().allMatch(key -> !(key instanceof Key.Taint))
                && pools.stream()
                        .allMatch(
                                pool -> pool.isControlPlane() || pool.roleKeys().covers(roleKeys))
                && Collections.disjoint(exceptions, values);
        if (allHaveIt) {
            add(
                    roleKeys,
                    "Every pool has this, so a new one gets it too: " + evidence(members, roleKeys, trait),
                    Optional.of(trait.any()),
                    exceptions.isEmpty() ? Optional.empty() : Optional.of(trait.among(exceptions)));
        } else {
            addSparing(
                    roleKeys,
                    "A pool's own keys: " + evidence(members, roleKeys, trait),
                    Optional.of(trait.among(values)),
                    member -> values.contains(member.traits().getOrDefault(trait, "\0")));
        }
    }

    private void draftRest(Pool rest) {
        if (!rest.roleKeys().isEmpty()) {
            addSparing(
                    rest.roleKeys(),
                    holding(rest.members(), rest.roleKeys()) + (pools.size() > 1 ? " that are in no pool" : "")
                            + " have this, and nothing tells them apart.",
                    Optional.empty(),
                    _ -> true);
        }
    }

    /** Adds a rule, and keeps its keys off any other pool that it would reach. A rule has one {@code unless}, so further pools take a later rule. */
    private void addSparing(RoleKeys roleKeys, String basis, Optional<Draft.Selector> when, Predicate<Member> reaches) {
        Map<Trait, List<Pool>> spared = pools.stream()
                .filter(pool -> pool.trait().isPresent()
                        && !pool.roleKeys().covers(roleKeys)
                        && pool.members().stream().anyMatch(reaches))
                .collect(groupingBy(pool -> pool.trait().orElseThrow(), LinkedHashMap::new, toList()));
        Optional<Trait> first = spared.keySet().stream().findFirst();
        add(
                roleKeys,
                basis,
                when,
                first.map(trait -> trait.among(requireNonNull(spared.remove(trait)).stream()
                        .map(Pool::value)
                        .toList())));
        spared.forEach((trait, others) -> others.stream()
                .collect(groupingBy(
                        pool -> roleKeys.without(pool.roleKeys().keys().keySet())
                                .keys()
                                .keySet(),
                        LinkedHashMap::new,
                        mapping(Pool::value, toList())))
                .forEach((keys, values) -> rules.add(new Draft.Rule(
                        unique("not-" + nameOf(roleKeys)),
                        "The nodes with this " + trait.variable.describe() + " do not have what an earlier rule gives.",
                        Optional.of(trait.among(values)),
                        Optional.empty(),
                        List.of(),
                        Map.of(),
                        keys,
                        Optional.empty()))));
        rules.removeIf(rule -> rule.roles().isEmpty()
                && rule.keys().isEmpty()
                && rule.removed().isEmpty());
    }

    /** A role in {@code roles} is in lower case and has the file's value. Any other has to be set as a label. */
    private void add(RoleKeys roleKeys, String basis, Optional<Draft.Selector> when, Optional<Draft.Selector> unless) {
        List<Key> plain = roleKeys.keys().keySet().stream()
                .filter(key -> RoleKeys.isRoleLabel(key)
                        && roleValue.equals(roleKeys.keys().get(key))
                        && key.name().equals(Text.lowerAscii(key.name())))
                .toList();
        rules.add(new Draft.Rule(
                unique(nameOf(roleKeys)),
                basis,
                when,
                unless,
                plain.stream()
                        .map(key -> key.name().substring(Roles.PREFIX.length()))
                        .toList(),
                roleKeys.without(plain).keys(),
                Set.of(),
                Optional.empty()));
    }

    /** The trait's values on the nodes of any pool, as far as they pass the test. */
    private Set<String> valuesOn(Trait trait, BiPredicate<Pool, String> test) {
        Set<String> values = new TreeSet<>();
        pools.forEach(pool -> pool.members().stream()
                .map(member -> member.traits().get(trait))
                .filter(Objects::nonNull)
                .distinct()
                .filter(value -> test.test(pool, value))
                .forEach(values::add));
        return values;
    }

    private static String evidence(List<Member> members, RoleKeys roleKeys, Trait trait) {
        return "this is now on " + holding(members, roleKeys) + " that the " + trait.variable.describe() + " selects.";
    }

    private static String holding(List<Member> members, RoleKeys roleKeys) {
        RoleKeys shape = roleKeys.shape();
        return members.stream()
                        .filter(member -> member.node().roleKeys().shape().covers(shape))
                        .count() + " of " + Text.count(members.size(), "node");
    }

    private static String nameOf(RoleKeys roleKeys) {
        Map.Entry<Key, String> first = requireNonNull(roleKeys.keys().firstEntry());
        return Roles.named(first.getKey(), first.getValue()).orElseThrow()
                + (first.getKey() instanceof Key.Taint ? "-taint" : "");
    }

    private String unique(String wanted) {
        String slug = Text.lowerAscii(Syntax.slug(wanted));
        String stem = slug.substring(0, Math.min(slug.length(), MAX_NAME));
        String name = stem;
        for (int number = 2; !names.add(name); number++) {
            name = stem + "-" + number;
        }
        return name;
    }
}
