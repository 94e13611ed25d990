package io.rolecall.core.inference;

import static java.util.Comparator.comparingLong;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.pools.PoolMarkers;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A tag whose value is the role.
 *
 * @param named the groups that get the roles which their value names
 * @param exceptions the other groups, whose nodes show that their value is no role
 * @param agreeing how many nodes have those roles already
 */
record RoleTag(Trait trait, List<Group> named, List<Group> exceptions, long agreeing) {
    /** A tag of such a name is believed before any node has its role. */
    private static final Pattern SAYS_ROLE = Pattern.compile("(?i)((node|k8s|kubernetes)[-_]?)?roles?");

    /** Installers of k3s and RKE2 tag each machine with one of these, which says only how it joins. */
    private static final Set<String> WAYS_TO_JOIN = Set.of("agent", "server");

    static Optional<RoleTag> find(Fleet fleet) {
        return fleet.byTrait.entrySet().stream()
                .filter(each -> each.getKey().variable.scope() == Variable.Scope.TAGS
                        && !each.getKey().kind.namesPools()
                        && !PoolMarkers.namesPool(each.getKey().variable)
                        && each.getKey().placeholder().isPresent())
                .flatMap(each -> of(fleet, each.getKey(), each.getValue()).stream())
                .max(comparingLong(RoleTag::agreeing)
                        .thenComparing(tag ->
                                Text.lowerAscii(tag.trait.variable.name()).equals("node-role")));
    }

    private static Optional<RoleTag> of(Fleet fleet, Trait trait, List<Group> groups) {
        List<Group> named = new ArrayList<>();
        List<Group> exceptions = new ArrayList<>();
        long agreeing = 0;
        long withRoles = 0;
        int confirmedValues = 0;
        for (Group group : groups) {
            List<Key> roles = group.namedRoles();
            long holders = group.members.stream()
                    .filter(member -> member.roleKeys().hasAll(roles))
                    .count();
            boolean isRole = group.labelled > 0
                    ? 2 * holders > group.labelled
                    : !roles.isEmpty() && !WAYS_TO_JOIN.contains(group.value);
            (isRole && fleet.isUsable(group) ? named : exceptions).add(group);
            agreeing += holders;
            withRoles += group.members.stream()
                    .filter(member -> member.roleKeys().hasRole())
                    .count();
            confirmedValues += holders > 0 ? 1 : 0;
        }
        // One value of any other tag could be a role's name by chance.
        boolean isBelieved = withRoles == 0
                ? SAYS_ROLE.matcher(trait.variable.name()).matches()
                : 3 * agreeing > 2 * withRoles && (trait.kind == Trait.Kind.ROLE_TAG || confirmedValues > 1);
        return isBelieved && !named.isEmpty()
                ? Optional.of(new RoleTag(trait, named, exceptions, agreeing))
                : Optional.empty();
    }
}
