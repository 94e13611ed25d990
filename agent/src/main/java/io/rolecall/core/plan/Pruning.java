package io.rolecall.core.plan;

import static java.util.stream.Collectors.groupingBy;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.ownership.Ownership;
import io.rolecall.core.rules.KeyPattern;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TextPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out what the globs in {@code removeLabels} and {@code removeTaints} remove. That depends on every other rule, so it comes
 * after they have all been decided. A key that Rolecall itself added is not pruned but released, as it is with no glob.
 */
final class Pruning {
    /** Each key that is removed stays on record. A kubelet that keeps adding labels must not be able to fill that record. */
    static final int MAX_KEYS = 100;

    private final RuleSet rules;
    private final NodeState node;
    private final Ownership ownership;
    private final boolean inDoubt;
    private final Map<Key, Claim> claims = new HashMap<>();

    /** The results, in which each rule that fired also claims the keys that its globs remove. */
    final List<RuleResult> ruleResults;

    final List<Problem> problems = new ArrayList<>();

    /** {@code node} has the entries of {@link Ownership#own} alone. */
    Pruning(RuleSet rules, NodeState node, Ownership ownership, List<RuleResult> decided) {
        this.rules = rules;
        this.node = node;
        this.ownership = ownership;
        inDoubt = decided.stream().anyMatch(RuleResult.Undecided.class::isInstance);
        if (rules.rules().stream().anyMatch(rule -> !rule.prunes().isEmpty())) {
            findKeys(decided);
            keepWithinLimit();
        }
        ruleResults = claims.isEmpty() ? decided : withClaims(decided);
    }

    boolean removes(Key key) {
        return claims.containsKey(key);
    }

    /** A rule's globs come before its own other keys, so whatever it or a later rule asks for is spared. */
    private void findKeys(List<RuleResult> decided) {
        Map<String, List<Key>> claimedByRule = new HashMap<>();
        for (RuleResult result : decided) {
            if (result instanceof RuleResult.Fired fired) {
                List<Key> keys = claimedByRule.computeIfAbsent(fired.rule(), _ -> new ArrayList<>());
                fired.claims().forEach(claim -> keys.add(claim.key()));
            }
        }
        Map<Key, String> candidates = othersValues();
        Wanted.of(decided).claims().forEach((key, claim) -> candidates.putIfAbsent(key, claim.value()));
        candidates.entrySet().removeIf(each -> !mayRemove(each.getKey(), each.getValue()));
        for (Rule rule : rules.rules().reversed()) {
            List<Key> claimed = claimedByRule.get(rule.name());
            if (claimed != null) {
                claimed.forEach(candidates::remove);
                rule.prunes().forEach(pattern -> claimMatches(rule, pattern, candidates.keySet()));
            }
        }
    }

    /** The Node's keys as they would be without Rolecall, which includes those that it has removed. */
    private Map<Key, String> othersValues() {
        Map<Key, String> values = new HashMap<>(node.values());
        node.ledger().entries().keySet().forEach(key -> values.compute(key, (_, _) -> node.original(key)));
        return values;
    }

    /** While a rule is undecided, what has been removed stays off, and nothing more goes. */
    private boolean mayRemove(Key key, String value) {
        return rules.isExpectedFromRules(key, value)
                && !ownership.others().containsKey(key)
                && !node.ledger().isInheritedByOtherThan(rules.installation(), key)
                && (!inDoubt || node.get(key) == null);
    }

    private void claimMatches(Rule rule, KeyPattern pattern, Set<Key> candidates) {
        String cause =
                "it matches " + TextPattern.describe(List.of(pattern.name())) + ", and no later rule asks for it";
        candidates.stream()
                .filter(pattern::matches)
                .forEach(key -> claims.putIfAbsent(key, new Claim(key, Claim.Kind.ABSENT, "", rule.name(), cause)));
    }

    /** Roles and role taints come first, since a kubelet cannot add those, and then the keys that are on record already. */
    private void keepWithinLimit() {
        List<Claim> excess = claims.values().stream()
                .sorted(Comparator.comparing(
                                (Claim claim) -> Roles.named(claim.key(), "any").isEmpty())
                        .thenComparing(claim -> !node.ledger().entries().containsKey(claim.key()))
                        .thenComparing(Claim::key))
                .skip(MAX_KEYS)
                .toList();
        excess.forEach(claim -> claims.remove(claim.key()));
        if (!excess.isEmpty()) {
            problems.add(
                    Problem.ofRule(
                            excess.getFirst().rule(),
                            "globs may remove " + MAX_KEYS
                                    + " keys from one Node, and more than that match, so the rest stay; remove them with kubectl, or use a narrower glob"));
        }
    }

    private List<RuleResult> withClaims(List<RuleResult> decided) {
        Map<String, List<Claim>> byRule = claims.values().stream()
                .sorted(Comparator.comparing(Claim::key))
                .collect(groupingBy(Claim::rule));
        List<RuleResult> all = new ArrayList<>();
        for (RuleResult result : decided) {
            List<Claim> removals = result instanceof RuleResult.Fired ? byRule.remove(result.rule()) : null;
            if (removals != null) {
                all.add(new RuleResult.Fired(result.rule(), removals));
            }
            all.add(result);
        }
        return all;
    }
}
