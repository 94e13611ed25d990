package io.rolecall.core.node;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a Node that a plan depends on.
 *
 * @param providerId empty until a cloud controller sets it
 * @param values every label and taint, and every annotation but Rolecall's own
 * @param omittedAnnotationBytes the size of any annotations that have been left out of {@code values} to save memory. They
 *     still take up the room that a Node has.
 */
public record NodeState(
        String name,
        String providerId,
        Instant created,
        NavigableMap<Key, String> values,
        Ledger ledger,
        int omittedAnnotationBytes,
        Instructions instructions) {

    public NodeState {
        values = Collections.unmodifiableNavigableMap(new TreeMap<>(values));
    }

    /** A Node that has just registered, with no labels or taints. */
    public static NodeState blank(String name, Instant created) {
        return of(name, "", created, new TreeMap<>(), Ledger.EMPTY);
    }

    /** A Node that is neither paused nor approved, and from whose values nothing has been left out. */
    public static NodeState of(
            String name, String providerId, Instant created, NavigableMap<Key, String> values, Ledger ledger) {
        return new NodeState(name, providerId, created, values, ledger, 0, Instructions.NONE);
    }

    public @Nullable String get(Key key) {
        return values.get(key);
    }

    /** Whether the agent set this key and nobody has changed it since. */
    public boolean holdsAgentsValue(Key key) {
        Ledger.Entry entry = ledger.entries().get(key);
        return entry != null && entry.isInForce(get(key));
    }

    /** The value as it would be had the agent not changed it. */
    public @Nullable String original(Key key) {
        return original(get(key), ledger.entries().get(key));
    }

    /** The value as it would be had Rolecall not changed it, for a caller that already has the key's value and its entry. */
    public static @Nullable String original(@Nullable String current, Ledger.@Nullable Entry entry) {
        return entry != null && entry.isInForce(current) ? entry.previous() : current;
    }

    public boolean approves(Waiting plan) {
        return !instructions.approvals().isEmpty() && instructions.approvals().contains(plan.approval(name));
    }

    /** What {@code kubectl get nodes} shows as ROLES. */
    public NavigableSet<String> roles() {
        NavigableSet<String> roles = new TreeSet<>();
        values.forEach((key, value) -> Roles.granted(key, value).ifPresent(roles::add));
        return roles;
    }

    public boolean hasControlPlaneLabel() {
        return values.entrySet().stream()
                .anyMatch(each ->
                        each.getKey() instanceof Key.Label && Roles.isControlPlane(each.getKey(), each.getValue()));
    }

    /** The taints of this name, whatever their effects. */
    public List<Key> taints(String taintName) {
        List<Key> found = new ArrayList<>();
        for (Effect effect : Effect.values()) {
            Key key = new Key.Taint(taintName, effect);
            if (values.containsKey(key)) {
                found.add(key);
            }
        }
        return found;
    }

    public NodeState after(Collection<Change> changes, Ledger next) {
        NavigableMap<Key, String> changed = new TreeMap<>(values);
        for (Change change : changes) {
            String after = change.after();
            if (after == null) {
                changed.remove(change.key());
            } else {
                changed.put(change.key(), after);
            }
        }
        return new NodeState(name, providerId, created, changed, next, omittedAnnotationBytes, instructions);
    }
}
