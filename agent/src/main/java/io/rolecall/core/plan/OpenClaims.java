package io.rolecall.core.plan;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The keys that undecided rules have set, or might ask for once they are decided. */
final class OpenClaims {
    private final List<Rule> rules;
    private final Set<String> undecidedRules = new HashSet<>();

    /** Those of them that wait for a source, and so are expected to be decided again as they were. */
    private final Set<String> unreadRules = new HashSet<>();

    /** An import or a {@code forEach} decides each tag apart, and then may know the name of the key that is in doubt. */
    private final Set<String> undecidedKeyNames = new HashSet<>();

    OpenClaims(RuleSet rules, List<RuleResult> ruleResults) {
        this.rules = rules.rules();
        for (RuleResult result : ruleResults) {
            if (result instanceof RuleResult.Undecided undecided) {
                undecided.key().ifPresentOrElse(undecidedKeyNames::add, () -> undecidedRules.add(undecided.rule()));

                if (!undecided.missing().isEmpty()) {
                    unreadRules.add(undecided.rule());
                }
            }
        }
    }

    /** How an undecided result names a key. A taint's effect is left out, since a bad tag may not give one. */
    static String nameInDoubt(Key key) {
        return key.name() + key.kind().listSuffix();
    }

    /** Whether a key that no decided rule asks for must stay, because it is an undecided rule's own. */
    boolean keeps(Key key, String recordedRule) {
        if (undecidedRules.contains(recordedRule) || undecidedKeyNames.contains(nameInDoubt(key))) {
            return true;
        }
        // The entry may name another rule, if the undecided one has been renamed or the key has been moved to it.
        return !undecidedRules.isEmpty()
                && rules.stream().anyMatch(rule -> undecidedRules.contains(rule.name()) && probablySets(rule, key));
    }

    /** A rule with bad input can stay undecided for ever, so it keeps only the keys that it names outright. */
    private boolean probablySets(Rule rule, Key key) {
        return unreadRules.contains(rule.name())
                ? rule.mightSet(key)
                : rule.actions().stream()
                        .anyMatch(action -> action.literalKeys().contains(key));
    }

    /** Whether a key's recorded value must stay, though a decided rule makes this claim on it. */
    boolean protects(Ledger.Entry entry, Claim claim) {
        if (undecidedRules.contains(entry.rule()) || undecidedKeyNames.contains(nameInDoubt(claim.key()))) {
            return true;
        }
        // The rule that set this key may have been renamed,
        // so the value also stays if a later undecided rule could set it.
        return !undecidedRules.isEmpty() && !entry.rule().equals(claim.rule()) && mightBeOverruled(claim);
    }

    private boolean mightBeOverruled(Claim claim) {
        return rules.stream()
                .dropWhile(rule -> !rule.name().equals(claim.rule()))
                .anyMatch(later -> undecidedRules.contains(later.name()) && later.mightSet(claim.key()));
    }
}
