package io.rolecall.core.plan;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.ownership.Ownership;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Works out which sources the rules need on one node, so that no other is ever called. */
public final class Needs {
    private Needs() {}

    /** The answer can grow once the machine's metadata is known, since that rules some rules in or out. */
    public static Set<Source> of(RuleSet rules, Facts facts, NodeState untrusted) {
        NodeState node = Ownership.of(rules, untrusted).view(untrusted);
        Facts nothing = Facts.unread(facts.cloud());
        Set<Source> needed = missing(rules, nothing, node);
        if (needed.isEmpty()) {
            // After a change of labels no rule may need the cloud, but the gate still depends on the warm-pool state.
            boolean gateWaits = facts.machine().known().isPresent()
                    && facts.warming().known().orElse(true);
            return gateWaits ? EnumSet.of(Source.METADATA, Source.WARM_POOL) : needed;
        }
        if (facts.machine().known().isEmpty()) {
            return EnumSet.of(Source.METADATA);
        }
        needed = missing(rules, nothing.withMachine(facts.machine()), node);
        needed.addAll(EnumSet.of(Source.METADATA, Source.WARM_POOL));
        if (needed.contains(Source.TAGS)) {
            needed.add(Source.GROUP_TAGS);
        }
        return needed;
    }

    /** Whether this change to a Node could alter what its rules need. It is much quicker to tell than what they do need. */
    public static boolean mayDiffer(RuleSet rules, NodeState before, NodeState after) {
        return !before.ledger().equals(after.ledger())
                || !Inputs.ofNode(rules, before).equals(Inputs.ofNode(rules, after));
    }

    /** What is needed whatever labels the Node turns out to have, so that it can be read while the Node is fetched. */
    public static Set<Source> beforeNode(RuleSet rules, Facts facts, String nodeName) {
        List<Rule> independent =
                rules.rules().stream().filter(Needs::ignoresLabels).toList();
        return of(rules.withRules(independent), facts, NodeState.blank(nodeName, Instant.EPOCH));
    }

    /** Accepts the name of each tag that some rule reads on this cloud. */
    public static Predicate<String> tags(RuleSet rules, Cloud cloud) {
        return TagsRead.of(rules).on(cloud);
    }

    /** Accepts each key of a Node that can bear on a plan, given the Node's ledger. */
    public static Predicate<Key> keys(RuleSet rules, Ledger ledger, Predicate<String> isLabelRead) {
        return key -> rules.permit().lists(key.kind(), key.name())
                || ledger.entries().containsKey(key)
                || ledger.owned().contains(key)
                || switch (key) {
                    case Key.Taint _ -> true;
                    case Key.Label _ ->
                        isLabelRead.test(key.name())
                                || key.equals(Waiting.LABEL)
                                || key.equals(History.DISRUPTED_LABEL)
                                || Roles.granted(key, "any").isPresent();
                    case Key.Annotation _ -> false;
                };
    }

    /** A rule that reads roles counts as reading labels, since an earlier rule may have made a role of one. */
    private static boolean ignoresLabels(Rule rule) {
        return !rule.readsLabels() && !rule.readsRoles();
    }

    private static Set<Source> missing(RuleSet rules, Facts facts, NodeState node) {
        Set<Source> missing = EnumSet.noneOf(Source.class);
        for (RuleResult result : Evaluator.evaluate(rules, facts, node)) {
            if (result instanceof RuleResult.Undecided undecided) {
                missing.addAll(undecided.missing());
            }
        }
        return missing;
    }
}
