package io.rolecall.core.plan;

import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Problem;
import io.rolecall.core.rules.Variable;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What became of a rule, or of one tag of an import or a {@code forEach}. */
public sealed interface RuleResult {

    String rule();

    /** The first of these results for which the gate, readiness and releases have to wait. */
    static Optional<Undecided> firstBlocking(List<RuleResult> ruleResults) {
        for (RuleResult result : ruleResults) {
            if (result instanceof Undecided undecided && undecided.blocksNode()) {
                return Optional.of(undecided);
            }
        }
        return Optional.empty();
    }

    record Fired(String rule, List<Claim> claims) implements RuleResult {}

    /** The rule does not apply. If that is because a value is absent, {@code absent} names the value. */
    record Skipped(String rule, String reason, Optional<Variable> absent) implements RuleResult {}

    /**
     * What the rule asks for cannot be worked out, since an input is unknown or invalid.
     *
     * @param missing the sources that would help to decide it
     * @param pending whether it only waits for a first answer, which is no problem yet
     * @param key the name of the one key concerned, where that is known; otherwise all of the rule's keys are
     * @param blocksNode whether the gate, readiness and releases wait for it, as they do unless its rule has {@code onError: warn}
     */
    record Undecided(
            String rule, String reason, Set<Source> missing, boolean pending, Optional<String> key, boolean blocksNode)
            implements RuleResult {
        public Undecided(String rule, String reason, Set<Source> missing, boolean pending, Optional<String> key) {
            this(rule, reason, missing, pending, key, true);
        }

        public Problem asProblem() {
            return Problem.ofRule(rule, reason);
        }

        Undecided onlyFor(String keyName) {
            return new Undecided(rule, reason, missing, pending, Optional.of(keyName), blocksNode);
        }

        Undecided asWarning() {
            return new Undecided(rule, reason, missing, pending, key, false);
        }

        static Undecided invalid(String rule, String reason) {
            return new Undecided(rule, reason, Set.of(), false, Optional.empty());
        }

        static Undecided unread(String rule, String what, Reading.Unknown<?> unknown) {
            return new Undecided(
                    rule,
                    "cannot read " + what + ": " + unknown.reason(),
                    Set.of(unknown.source()),
                    unknown.pending(),
                    Optional.empty());
        }

        /** This result, when the rule is undecided for a second reason too. */
        Undecided and(Undecided other) {
            Set<Source> both = EnumSet.noneOf(Source.class);
            both.addAll(missing);
            both.addAll(other.missing);
            return new Undecided(rule, pending ? other.reason : reason, both, pending && other.pending, key);
        }
    }
}
