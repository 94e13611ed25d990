package io.rolecall.core.inference;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.util.List;
import java.util.stream.Stream;

/** The nodes that have one value of a trait. A pool is the group of the trait that best says where its nodes belong. */
final class Group {
    final Trait trait;
    final String value;
    final boolean isPool;
    final List<Member> members;

    /** How many of them somebody has given their roles. Only those can speak against a role. */
    final long labelled;

    Group(Trait trait, String value, boolean isPool, List<Member> members) {
        this.trait = trait;
        this.value = value;
        this.isPool = isPool;
        this.members = members;
        labelled = members.stream().filter(member -> member.node().isLabelled()).count();
    }

    /** The roles that a rule would make of the value. There are none if it names a role of the control plane. */
    List<Key> namedRoles() {
        List<Key> roles = RoleKeys.namedBy(value);
        return roles.stream().anyMatch(role -> Roles.isControlPlane(role, "")) ? List.of() : roles;
    }

    /** Whether the value, or the trait's own name, is the role that this key is about. */
    boolean names(Key key) {
        return Stream.of(value, trait.variable.name().replaceFirst(".*[:/]", ""))
                .anyMatch(text -> RoleKeys.namedBy(text).contains(new Key.Label(key.name())));
    }

    boolean hasNodeOfInstaller() {
        return members.stream().anyMatch(member -> member.node().hasRoleFromInstaller());
    }
}
