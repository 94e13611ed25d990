package io.rolecall.core.plan;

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

    /** An import decides each tag apart, and then knows the name of the one key that is in doubt. */
    private final Set<String> undecidedKeyNames = new HashSet<>();

    OpenClaims(RuleSet rules, List<Verdict> verdicts) {
        this.rules = rules.rules();
        for (Verdict verdict : verdicts) {
            if (verdict instanceof Verdict.Undecided undecided) {
                undecided.key().ifPresentOrElse(undecidedKeyNames::add, () -> undecidedRules.add(undecided.rule()));
            }
        }
    }

    boolean isEmpty() {
        return undecidedRules.isEmpty() && undecidedKeyNames.isEmpty();
    }

    /** Whether a key's recorded value must stay, though a decided rule makes this claim on it. */
    boolean protects(Ledger.Entry entry, Claim claim) {
        if (undecidedRules.contains(entry.rule())
                || undecidedKeyNames.contains(claim.key().name())) {
            return true;
        }
        // The rule that set this key may have been renamed, so the value also stays if a later undecided rule could set
        // it.
        return !undecidedRules.isEmpty() && !entry.rule().equals(claim.rule()) && mightBeOverruled(claim);
    }

    private boolean mightBeOverruled(Claim claim) {
        return rules.stream()
                .dropWhile(rule -> !rule.name().equals(claim.rule()))
                .anyMatch(later -> undecidedRules.contains(later.name()) && later.mightSet(claim.key()));
    }
}
