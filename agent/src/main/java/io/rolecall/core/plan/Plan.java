package io.rolecall.core.plan;

import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.rolecall.core.Internal;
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
        List<Verdict> verdicts,
        Wanted wanted,
        List<Key> unreleased,
        Optional<String> unsettled) {

    /** A plan of which only the changes are known. */
    @Internal
    public static Plan of(List<Change> changes, Ledger ledger) {
        return new Plan(
                changes, List.of(), ledger, List.of(), List.of(), Wanted.of(List.of()), List.of(), Optional.empty());
    }

    public long undecided() {
        return verdicts.stream().filter(Verdict.Undecided.class::isInstance).count();
    }

    /** The names of the rules that are undecided, in whole or for some tag. */
    public Set<String> undecidedRules() {
        Set<String> names = new LinkedHashSet<>();
        verdicts.stream().filter(Verdict.Undecided.class::isInstance).forEach(verdict -> names.add(verdict.rule()));
        return names;
    }

    /** Whether a rule without {@code onError: warn} is undecided, so that the gate stays and nothing is released. */
    public boolean isHeld() {
        return Verdict.firstHoldingNode(verdicts).isPresent();
    }

    /** The same as {@link #unreleased}, under its earlier name, which is kept for compatibility. */
    public List<Key> forgotten() {
        return unreleased;
    }

    public Plan withLedger(Ledger replacement) {
        return new Plan(changes, withheld, replacement, problems, verdicts, wanted, unreleased, unsettled);
    }

    /** The same plan, with another write in place of its own. */
    @Internal
    public Plan replacing(List<Change> otherChanges, Ledger otherLedger, Optional<String> stillUnsettled) {
        return new Plan(otherChanges, withheld, otherLedger, problems, verdicts, wanted, unreleased, stillUnsettled);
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
    @Internal
    public Set<String> firedRules() {
        return verdicts.stream()
                .filter(Verdict.Fired.class::isInstance)
                .map(Verdict::rule)
                .collect(toUnmodifiableSet());
    }

    /** The keys that are given back because no rule asks for them any more. */
    public Set<Key> releases() {
        return changes.stream()
                .filter(change -> change.purpose() == Change.Purpose.RELEASE)
                .map(Change::key)
                .collect(toSet());
    }

    @Internal
    public long count(Change.Operation operation) {
        return changes.stream()
                .filter(change -> change.operation() == operation)
                .count();
    }
}
