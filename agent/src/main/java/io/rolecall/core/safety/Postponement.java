package io.rolecall.core.safety;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.rules.RuleSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The part of a Node's plan that has to wait as a whole, and the plans that keep the Node as it is meanwhile. */
final class Postponement {
    private final RuleSet rules;
    private final NodeState node;
    private final PlanConstraints constraints;
    private final SafetyCheck.Planning planning;
    private final Plan plan;

    /** Puts back what others have done to the keys that the recorded plan would change. */
    private final List<Change> drift;

    /** {@code plan} is what {@code planning} gives for the Node as it is. */
    Postponement(RuleSet rules, NodeState node, PlanConstraints constraints, SafetyCheck.Planning planning, Plan plan) {
        this.rules = rules;
        this.node = node;
        this.constraints = constraints;
        this.planning = planning;
        this.plan = plan;
        drift = node.ledger().waitingOf(rules.installation()).stream()
                .flatMap(recorded -> recorded.changes().stream())
                .flatMap(change -> repairBefore(change).stream())
                .toList();
    }

    /** The plan that waits is made as if there were no drift and no passing restraint, so that neither makes it another plan. */
    Optional<Plan> find(Predicate<List<Change>> mustWait) {
        Plan wanted = drift.isEmpty() && constraints.frozenKeys().isEmpty()
                ? plan
                : planning.plan(node.after(drift, node.ledger()), PlanConstraints.NONE);
        return Stream.of(wanted, plan)
                .filter(each -> mustWait.test(each.newChanges()))
                .findFirst();
    }

    /** What to write while these changes wait: repairs that keep the Node as it was, and the lifting of a gate that has come back. */
    Plan meanwhile(List<Change> pending) {
        List<Change> changes = new ArrayList<>(drift);
        changes.removeIf(repair -> constraints.frozenKeys().contains(repair.key()));
        NodeState kept = node.after(drift, node.ledger());
        Set<Key> stopped = new HashSet<>();
        List<Change> more = pending;
        Plan rest;
        // Keeping one key can make a rule ask for another, which then has to be stopped too.
        do {
            more.forEach(change -> stopped.add(change.key()));
            rest = planning.plan(kept, constraints.and(new PlanConstraints(stopped, List.of())));
            more = rest.newChanges();
        } while (!more.isEmpty());
        rest.changes().stream()
                .filter(change -> change.purpose() == Change.Purpose.REPAIR)
                .forEach(changes::add);
        changes.addAll(plan.gateLifts());
        return rest.replacing(List.copyOf(changes), rest.ledger(), plan.unsettled());
    }

    /**
     * Whether a recorded change may have dropped out of the plan only because a rule is undecided, for want of an answer from the
     * cloud or because of a kubelet's label.
     *
     * @param readsKubeletLabels is given a rule's name
     */
    boolean mayStillBeWanted(Waiting record, Predicate<String> readsKubeletLabels) {
        return plan.ruleResults().stream()
                .anyMatch(result -> result instanceof RuleResult.Undecided undecided
                        && (!undecided.missing().isEmpty() || readsKubeletLabels.test(undecided.rule()))
                        && record.changes().stream().anyMatch(change -> isHiddenBy(undecided, change)));
    }

    /** An undecided rule hides its own changes and stops every glob. Unless it only warns, it stops every release too. */
    private boolean isHiddenBy(RuleResult.Undecided undecided, Change change) {
        Ledger.Entry entry = node.ledger().entries().get(change.key());
        boolean isRelease = entry != null && Objects.equals(entry.previous(), change.after());
        boolean isRemovalByGlob = entry == null && change.after() == null;
        return !plan.wanted().claims().containsKey(change.key())
                && (change.rule().equals(undecided.rule()) || isRemovalByGlob || (isRelease && undecided.blocksNode()));
    }

    /** The repair that gives a key the value from which this waiting change starts, if someone has altered it. */
    private Optional<Change> repairBefore(Change change) {
        Key key = change.key();
        Ledger.Entry entry = node.ledger().entries().get(key);
        if (entry == null
                || !entry.installation().equals(rules.installation())
                || !entry.isInForce(change.before())
                || entry.isInForce(node.get(key))
                || rules.permit()
                        .refusal(key, entry.value(), node, rules.gate())
                        .isPresent()) {
            return Optional.empty();
        }
        return Optional.of(new Change(
                key,
                node.get(key),
                entry.value(),
                entry.rule(),
                Change.REPAIR_OF_DRIFT + ", while a change waits",
                Change.Purpose.REPAIR));
    }
}
