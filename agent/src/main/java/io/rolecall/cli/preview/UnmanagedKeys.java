package io.rolecall.cli.preview;

import io.rolecall.core.node.Key;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The keys within {@code permit} that a Node has and that no rule asks for. Rolecall leaves them alone, but the Node's replacement
 * will come up without them.
 *
 * @param doubtful those that a rule which is undecided might yet ask for. They are not among the others.
 */
public record UnmanagedKeys(NavigableMap<Key, String> keys, NavigableMap<Key, String> doubtful) {
    /** Goes by the Node as the plan would leave it, so a key that Rolecall would put back counts too. */
    public static UnmanagedKeys of(RuleSet rules, NodePlan planned) {
        Plan plan = planned.plan();
        Set<String> undecidedNames = plan.undecidedRules();
        List<Rule> undecided = rules.rules().stream()
                .filter(rule -> undecidedNames.contains(rule.name()))
                .toList();
        UnmanagedKeys found = new UnmanagedKeys(new TreeMap<>(), new TreeMap<>());
        planned.transition().after().values().forEach((key, value) -> {
            if (rules.isExpectedFromRules(key, value)
                    && !plan.wanted().claims().containsKey(key)
                    && !plan.ledger().entries().containsKey(key)
                    && !plan.ledger().isInheritedByOtherThan(rules.installation(), key)) {
                (undecided.stream().anyMatch(rule -> rule.mightSet(key)) ? found.doubtful : found.keys).put(key, value);
            }
        });
        return found;
    }
}
