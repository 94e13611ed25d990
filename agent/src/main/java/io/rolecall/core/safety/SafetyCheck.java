package io.rolecall.core.safety;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Safety;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Judges one Node's plan against {@code safety}.
 *
 * <p>A disruptive plan goes ahead with no approval only if its Node carries the label {@code rolecall.io/waiting}, and at most
 * {@code maxNodes} Nodes then carry that or {@code rolecall.io/disrupted}. The write that applies the plan swaps the first label for
 * the second, which stays for {@code period}. So of all the Nodes that go ahead within one period, the last to count saw every
 * other. There are at most {@code maxNodes} of them, with no lock and no shared object.
 */
public final class SafetyCheck {
    /** Makes the plan for a Node as it is, or as it might be. */
    public interface Planning {
        Plan plan(NodeState node, PlanConstraints constraints);
    }

    private final RuleSet rules;
    private final Safety safety;
    private final NodeState node;
    private final PlanConstraints constraints;
    private final Instant now;
    private final Planning planning;
    private final HistoryKeeper history;
    private final PlanIdentifier identifier;
    private final Plan plan;
    private final Postponement postponement;

    /** Whether {@code safety} is on and the Node is in service. */
    private final boolean guarded;

    /** The changes that have to wait as a whole; empty if the plan need not wait. */
    private final List<Change> changesThatWait;

    /** The record of those changes, if they began to wait now. */
    private final Optional<Waiting> newRecord;

    /** The record that the Node has, whichever plan that is of. */
    private final Optional<Waiting> storedRecord;

    /** The record that the Node has, if it is of the present plan. */
    private final Optional<Waiting> matchingRecord;

    /** {@code now} is the wall clock's time. */
    public SafetyCheck(
            RuleSet rules, Facts facts, NodeState node, PlanConstraints constraints, Instant now, Planning planning) {
        this.rules = rules;
        this.node = node;
        this.constraints = constraints;
        this.now = now;
        this.planning = planning;
        safety = rules.safetyOrDefault();
        history = new HistoryKeeper(rules, node, now);
        identifier = new PlanIdentifier(rules, facts, node);
        plan = planning.plan(node, constraints);
        postponement = new Postponement(rules, node, constraints, planning, plan);
        guarded = rules.safety().isPresent() && history.isInService();
        Optional<Plan> whole = guarded ? postponement.find(this::mustWait) : Optional.empty();
        changesThatWait = whole.map(Plan::newChanges).orElse(List.of());
        newRecord = whole.map(each -> Waiting.of(timedFromNow(), now, each.newChanges(), identifier.identify(each)));
        storedRecord = node.ledger().waitingOf(rules.installation());
        matchingRecord = storedRecord.filter(
                record -> newRecord.filter(record::isSamePlanAs).isPresent());
    }

    /** A pause does not apply to a new Node until its gate is lifted, so that freezing a fleet shuts no new node out. */
    public static boolean isPaused(NodeState node, Gate gate, String installation) {
        return node.instructions().pause().isPresent()
                && (!gate.isOn(node) || node.ledger().history(installation).inService());
    }

    /** The plan, as it is applied if nothing stops it. It gives the causes that were known when it began to wait. */
    public Plan plan() {
        return withRecordedCauses(plan);
    }

    /** The id by which the plan can be approved; empty if it need not wait. */
    public Optional<String> changeId() {
        return matchingRecord.flatMap(Waiting::changeId).or(() -> newRecord.flatMap(Waiting::changeId));
    }

    /** Whether the plan is disruptive, and is spared the wait only because its Node is young. */
    public boolean isSparedForYouth() {
        return rules.safety().isPresent()
                && changesThatWait.isEmpty()
                && !rules.gate().isOn(node)
                && new Disruption(node).isCausedByAny(plan.newChanges());
    }

    /** Whether a rule that the Node cannot do without has had no answer from the cloud, as after a restart during an outage. */
    public boolean lacksAnswer() {
        return plan.ruleResults().stream()
                .anyMatch(result -> result instanceof RuleResult.Undecided undecided
                        && undecided.blocksNode()
                        && !undecided.missing().isEmpty());
    }

    /** The roles that another Node has to keep. A rule that removes a role's label by name means it to be on no node. */
    public List<Census.RoleLabel> rolesTaken() {
        return changesThatWait.stream()
                .filter(change -> change.givesUpKey() || change.after() != null)
                .flatMap(change -> Census.RoleLabel.takenBy(change).stream())
                .toList();
    }

    /**
     * Decides what becomes of the plan now.
     *
     * @param refused the keys whose changes admission is refusing
     */
    public Step next(Evidence evidence, Set<Key> refused) {
        if (isPaused(node, rules.gate(), rules.installation())) {
            return new Step.Pause();
        }
        if (isRecordInDoubt()) {
            return stay(storedRecord);
        }
        if (changesThatWait.isEmpty()) {
            return new Step.Apply(Step.Grounds.AT_ONCE);
        }
        if (!canBeApplied(refused)) {
            return stay(matchingRecord);
        }
        if (history.isUndo(changesThatWait)) {
            return new Step.Apply(Step.Grounds.AT_ONCE);
        }
        if (approval().isPresent()) {
            return evidence.tags() == Evidence.Tags.UNREADABLE
                    ? stay(matchingRecord)
                    : new Step.Apply(Step.Grounds.APPROVED);
        }
        if (matchingRecord.isEmpty() || matchingRecord.get().isHeld() || !evidence.waitIsOver()) {
            return stay(matchingRecord);
        }
        return afterTheWait(evidence);
    }

    /** The census comes before the read, so that a mistake on 5,000 nodes costs the cloud's rate limit nothing. */
    private Step afterTheWait(Evidence evidence) {
        if (evidence.census().isEmpty() && safety.maxNodes() > 0) {
            return new Step.TakeCensus();
        }
        Optional<String> objection = objection(evidence.census());
        if (objection.isPresent()) {
            return new Step.Hold(objection.get());
        }
        return evidence.tags() == Evidence.Tags.READ_AFTER_END_OF_WAIT
                ? new Step.Apply(Step.Grounds.WITHIN_BUDGET)
                : new Step.ReadTags();
    }

    /** Why the plan is held at the end of its wait, if this is then the census. With none, only what holds in any cluster is known. */
    public Optional<String> objection(Optional<Census> census) {
        return safety.maxNodes() == 0
                ? Optional.of("safety.maxNodes is 0")
                : census.flatMap(taken -> taken.objection(node.name(), safety.maxNodes(), rolesTaken()));
    }

    /** The one write that carries out the step. */
    public Plan write(Step step) {
        return switch (step) {
            case Step.Apply(Step.Grounds grounds) ->
                history.record(grounds == Step.Grounds.APPROVED ? approvedPart() : plan(), grounds);
            case Step.Pause _ -> plan.replacing(plan.gateLifts(), history.ledgerWhilePaused(), plan.unsettled());
            case Step.Hold(String reason) -> meanwhile(record -> record.at(new Waiting.Held(reason)));
            case Step.Wait _, Step.TakeCensus _, Step.ReadTags _ -> meanwhile(record -> record);
        };
    }

    private Plan meanwhile(UnaryOperator<Waiting> staging) {
        Optional<Waiting> record = isRecordInDoubt()
                ? storedRecord
                : matchingRecord.map(this::completed).or(() -> newRecord).map(staging);
        Plan rest = postponement.meanwhile(changesThatWait);
        return history.record(
                rest.withLedger(rest.ledger().withWaiting(rules.installation(), record)), Step.Grounds.AT_ONCE);
    }

    /** Adds what the record of an earlier version lacks, and keeps what its approval rests on. */
    private Waiting completed(Waiting record) {
        if (record.identity().isPresent()) {
            return record;
        }
        return record.identifiedAs(newRecord.flatMap(Waiting::identity).orElseThrow())
                .at(record.isHeld() ? record.stage() : timedFromNow());
    }

    private Waiting.Stage timedFromNow() {
        return new Waiting.Timed(Optional.of(now.plus(safety.waitTime()).truncatedTo(ChronoUnit.SECONDS)));
    }

    /** Tags can come late, so a young Node gains keys at once. A plan that also takes any from it waits as a whole. */
    private boolean mustWait(List<Change> changes) {
        if (changes.isEmpty()) {
            return false;
        }
        return safety.isYoung(node, now)
                ? changes.stream().anyMatch(Change::isLoss)
                : new Disruption(node).isCausedByAny(changes);
    }

    private static Step stay(Optional<Waiting> record) {
        return record.map(Waiting::stage).orElse(null) instanceof Waiting.Held(String reason)
                ? new Step.Hold(reason)
                : new Step.Wait();
    }

    private Optional<Approval> approval() {
        return newRecord.flatMap(present -> Approval.find(safety, node, present, matchingRecord));
    }

    /** A disruptive change that the approval does not cover is left out, and then waits by itself. */
    private Plan approvedPart() {
        Predicate<Change> covered = approval().orElseThrow().covers();
        Set<Key> uncovered = changesThatWait.stream()
                .filter(covered.negate().and(new Disruption(node)::isCausedBy))
                .map(Change::key)
                .collect(toSet());
        return uncovered.isEmpty()
                ? plan()
                : withRecordedCauses(planning.plan(node, constraints.and(new PlanConstraints(uncovered, List.of()))));
    }

    /** Neither a restart during an outage of the cloud nor a kubelet's invalid label may end a wait or a hold. */
    private boolean isRecordInDoubt() {
        return guarded
                && matchingRecord.isEmpty()
                && storedRecord
                        .filter(record -> postponement.mayStillBeWanted(record, identifier::readsKubeletLabels))
                        .isPresent();
    }

    /**
     * Whether a write now would do all that has waited, and nothing else. A refusal can stand in the way, and so can drift that has
     * yet to be repaired, unless the kubelet could keep causing it. A newer version's record cannot be cleared, so nothing goes
     * ahead under one.
     */
    private boolean canBeApplied(Set<Key> refused) {
        List<Change> revocation = identifier.revocationIn(changesThatWait);
        Map<Key, Optional<String>> possible = results(plan.newChanges());
        return !node.ledger().newer()
                && changesThatWait.stream().map(Change::key).noneMatch(refused::contains)
                && (revocation.isEmpty()
                        ? possible.equals(results(changesThatWait))
                        : possible.entrySet().containsAll(results(revocation).entrySet()));
    }

    private static Map<Key, Optional<String>> results(List<Change> changes) {
        return changes.stream().collect(toMap(Change::key, change -> Optional.ofNullable(change.after())));
    }

    private Plan withRecordedCauses(Plan original) {
        if (matchingRecord.isEmpty()) {
            return original;
        }
        Map<Key, String> causes = new HashMap<>();
        matchingRecord.get().changes().forEach(change -> causes.put(change.key(), change.cause()));
        List<Change> changes = original.changes().stream()
                .map(change -> change.givesUpKey()
                        ? change.because(causes.getOrDefault(change.key(), change.cause()), change.purpose())
                        : change)
                .toList();
        return original.replacing(changes, original.ledger(), original.unsettled());
    }
}
