package io.rolecall.core.inference;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The roles and role taints of a node, with their values. Those of the control plane are left out, since its installer sets them. */
public record RoleKeys(NavigableMap<Key, String> keys) {
    static final RoleKeys NONE = new RoleKeys(new TreeMap<>());

    static RoleKeys of(NodeState node) {
        NavigableMap<Key, String> keys = new TreeMap<>(node.values());
        keys.entrySet()
                .removeIf(each -> Roles.named(each.getKey(), each.getValue()).isEmpty()
                        || Roles.isControlPlane(each.getKey(), each.getValue()));
        return new RoleKeys(keys);
    }

    static RoleKeys of(Collection<Key> keys, String value) {
        NavigableMap<Key, String> all = new TreeMap<>();
        keys.forEach(key -> all.put(key, value));
        return new RoleKeys(all);
    }

    /** The key, with the value that most of these nodes have for it. */
    static RoleKeys mostUsual(Key key, List<Member> holders) {
        return of(
                List.of(key),
                mostUsual(holders.stream()
                        .flatMap(holder ->
                                Stream.ofNullable(holder.roleKeys().keys.get(key)))));
    }

    /** Of several that are equally usual it gives the first in order, and of none the empty text. */
    static String mostUsual(Stream<String> values) {
        return values.collect(groupingBy(value -> value, TreeMap::new, counting())).entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    /** A taint may name a role, but grants none. */
    boolean hasRole() {
        return keys.keySet().stream().anyMatch(Key.Label.class::isInstance);
    }

    public static boolean isRoleLabel(Key key) {
        return key instanceof Key.Label && key.name().startsWith(Roles.PREFIX);
    }

    /** The role labels that {@code $(...|split|slug)} makes of a value. */
    static List<Key> namedBy(String value) {
        return Text.pieces(value, Roles.SEPARATORS).stream()
                .map(piece -> Roles.label(Text.lowerAscii(Syntax.slug(piece))))
                .toList();
    }

    public boolean isEmpty() {
        return keys.isEmpty();
    }

    /** These keys without the values of role labels, since {@code ""} and {@code "true"} give the same role. */
    RoleKeys shape() {
        NavigableMap<Key, String> blank = new TreeMap<>(keys);
        blank.replaceAll((key, value) -> isRoleLabel(key) ? "" : value);
        return new RoleKeys(blank);
    }

    /** False if there are none. */
    boolean hasAll(List<Key> roles) {
        return !roles.isEmpty() && keys.keySet().containsAll(roles);
    }

    boolean covers(RoleKeys other) {
        return keys.entrySet().containsAll(other.keys.entrySet());
    }

    RoleKeys with(RoleKeys more) {
        NavigableMap<Key, String> all = new TreeMap<>(keys);
        all.putAll(more.keys);
        return new RoleKeys(all);
    }

    RoleKeys without(Collection<Key> others) {
        NavigableMap<Key, String> rest = new TreeMap<>(keys);
        others.forEach(rest::remove);
        return new RoleKeys(rest);
    }

    /** The keys that the other lacks, or has with another value. */
    public RoleKeys beyond(RoleKeys other) {
        NavigableMap<Key, String> rest = new TreeMap<>(keys);
        rest.entrySet().removeIf(other.keys.entrySet()::contains);
        return new RoleKeys(rest);
    }
}
