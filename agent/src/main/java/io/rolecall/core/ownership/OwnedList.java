package io.rolecall.core.ownership;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Works out the owned list that goes with a write. It asks for nothing that the admission policy would refuse. */
public final class OwnedList {
    private OwnedList() {}

    /** {@code mayListExisting} is whether keys that were on the Node before this write may join the list. */
    public static NavigableSet<Key> after(RuleSet rules, NodeState before, NodeState after, boolean mayListExisting) {
        NavigableSet<Key> list = new TreeSet<>(before.ledger().owned());
        if (!before.ledger().newer()) {
            list.removeIf(key -> !stays(key, before, after));
        }
        int bytes = list.stream().mapToInt(OwnedList::bytes).sum();
        // Taints come first, since one that is left behind keeps pods off the node.
        List<Map.Entry<Key, Ledger.Entry>> entries =
                new ArrayList<>(after.ledger().entries().entrySet());
        entries.sort(Comparator.comparing(each -> !(each.getKey() instanceof Key.Taint)));
        for (Map.Entry<Key, Ledger.Entry> each : entries) {
            Key key = each.getKey();
            if (list.size() < Ledger.MAX_OWNED_KEYS
                    && each.getValue().installation().equals(rules.installation())
                    && each.getValue().isAddition()
                    && !list.contains(key)
                    && after.holdsAgentsValue(key)
                    && bytes + bytes(key) <= Ledger.MAX_OWNED_BYTES
                    && (before.get(key) == null || (mayListExisting && isPermitted(rules, key, before)))) {
                list.add(key);
                bytes += bytes(key);
            }
        }
        return list;
    }

    private static boolean stays(Key key, NodeState before, NodeState after) {
        Ledger.Entry entry = after.ledger().entries().get(key);
        if (entry != null) {
            // It stays even while the key is absent, or a fight over the key would also rewrite the list each time.
            return entry.isAddition();
        }
        // If this write drops the entry, the key has been released, or someone else has made it their own.
        return after.get(key) != null && !before.ledger().entries().containsKey(key);
    }

    private static boolean isPermitted(RuleSet rules, Key key, NodeState node) {
        return rules.permit().refusal(key, node.get(key), node, rules.gate()).isEmpty();
    }

    private static int bytes(Key key) {
        return key.listId().length() + ",".length();
    }
}
