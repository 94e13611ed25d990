package io.rolecall.core.plan;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What to do to a Node, in one write, and why.
 *
 * @param withheld changes that are wanted but held back
 * @param ledger the ledger to store with the changes
 * @param unreleased keys that no rule asks for but that the permit does not let the agent release. They stay on record.
 * @param unsettled why the node will not be right even after the changes; empty if it will be
 */
public record Plan(
        List<Change> changes,
        List<Change> withheld,
        Ledger ledger,
        List<Problem> problems,
        List<RuleResult> ruleResults,
        Wanted wanted,
        List<Key> unreleased,
        Optional<String> unsettled) {

    /** A plan of which only the changes are known. */
    public static Plan of(List<Change> changes, Ledger ledger) {
        return new Plan(
                changes, List.of(), ledger, List.of(), List.of(), Wanted.of(List.of()), List.of(), Optional.empty());
    }

    public long undecided() {
        return ruleResults.stream()
                .filter(RuleResult.Undecided.class::isInstance)
                .count();
    }

    /** The names of the rules that are undecided, in whole or for some tag. */
    public Set<String> undecidedRules() {
        Set<String> names = new LinkedHashSet<>();
        ruleResults.stream().filter(RuleResult.Undecided.class::isInstance).forEach(result -> names.add(result.rule()));
        return names;
    }

    /** Whether a rule without {@code onError: warn} is undecided, so that the gate stays and nothing is released. */
    public boolean isBlockedByUndecidedRule() {
        return RuleResult.firstBlocking(ruleResults).isPresent();
    }

    public Plan withLedger(Ledger replacement) {
        return new Plan(changes, withheld, replacement, problems, ruleResults, wanted, unreleased, unsettled);
    }

    /** A copy of this plan that writes other changes and another ledger. */
    public Plan replacing(List<Change> otherChanges, Ledger otherLedger, Optional<String> stillUnsettled) {
        return new Plan(otherChanges, withheld, otherLedger, problems, ruleResults, wanted, unreleased, stillUnsettled);
    }

    /** The changes that leave the Node other than it has been. A repair does not, and nor does lifting the gate. */
    public List<Change> newChanges() {
        return changes.stream()
                .filter(change ->
                        change.purpose() != Change.Purpose.REPAIR && change.purpose() != Change.Purpose.LIFT_GATE)
                .toList();
    }

    public List<Change> gateLifts() {
        return changes.stream()
                .filter(change -> change.purpose() == Change.Purpose.LIFT_GATE)
                .toList();
    }

    /** The names of the rules that fire, in whole or for some tag. */
    public Set<String> firedRules() {
        return ruleResults.stream()
                .filter(RuleResult.Fired.class::isInstance)
                .map(RuleResult::rule)
                .collect(toUnmodifiableSet());
    }

    public long count(Change.Operation operation) {
        return changes.stream()
                .filter(change -> change.operation() == operation)
                .count();
    }
}
