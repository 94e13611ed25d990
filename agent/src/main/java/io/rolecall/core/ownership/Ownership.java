package io.rolecall.core.ownership;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A Node's ledger entries, sorted by what one installation may do with them.
 *
 * @param own this installation's entries, and those that it takes over, for keys that it is allowed to act on
 * @param outOfReach its entries for keys that it changed and now may not change back. They stay on record.
 * @param others the entries of other installations, which it leaves as they are
 */
public record Ownership(
        NavigableMap<Key, Ledger.Entry> own,
        NavigableMap<Key, Ledger.Entry> outOfReach,
        NavigableMap<Key, Ledger.Entry> others) {

    public static Ownership of(RuleSet rules, NodeState node) {
        Ownership sorted = new Ownership(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        node.ledger().entries().forEach((key, entry) -> {
            if (!Ledger.belongsTo(rules.installation(), entry.installation())) {
                sorted.others.put(key, entry);
            } else if (rules.gate().is(key)) {
                // The gate is lifted whoever set it and is never restored, so there is nothing to remember.
                return;
            } else if (rules.permit().refusal(key).isEmpty()) {
                sorted.own.put(key, entry.withInstallation(rules.installation()));
            } else if (needsRelease(node, key, entry)) {
                (isListedAddition(node, key, entry) ? sorted.own : sorted.outOfReach)
                        .put(key, entry.withInstallation(rules.installation()));
            }
        });
        return sorted;
    }

    /** Whether the policy lets this key be released whatever the permit says. */
    public static boolean isListedAddition(NodeState node, Key key, Ledger.Entry entry) {
        return entry.isAddition() && node.ledger().owned().contains(key);
    }

    /** Whether the agent's change is still on the Node. If someone has changed the key since, it is theirs. */
    public static boolean needsRelease(NodeState node, Key key, Ledger.Entry entry) {
        return entry.isInForce(node.get(key)) && !Objects.equals(entry.value(), entry.previous());
    }

    /** The Node with only the entries that this installation may act on, so that its rules read any other key as it is. */
    public NodeState view(NodeState node) {
        return node.after(List.of(), node.ledger().withEntries(own));
    }

    /** Every entry to store, given what has become of this installation's own. */
    public NavigableMap<Key, Ledger.Entry> merge(NavigableMap<Key, Ledger.Entry> updated) {
        NavigableMap<Key, Ledger.Entry> all = new TreeMap<>(others);
        all.putAll(outOfReach);
        all.putAll(updated);
        return all;
    }

    /**
     * Whether the owned list says that Rolecall added this key though no entry says so. That happens when the state
     * annotation is damaged, or after a version that knows nothing of the list has run.
     */
    public boolean hasLostEntry(NodeState node, Key key) {
        return !own.containsKey(key)
                && !outOfReach.containsKey(key)
                && !others.containsKey(key)
                && node.ledger().owned().contains(key)
                && node.get(key) != null;
    }
}
