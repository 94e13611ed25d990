package io.rolecall.daemon.reconcile;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.plan.LastConverged;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.HistoryKeeper;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.core.safety.SafetyCheck;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pass over one copy of a Node: plan, write if need be, and say how it went. */
final class ReconcilePass {

    private static final Problem ALWAYS_CONFLICTS = new Problem(
            Subject.Part.CONFLICT,
            "the Node cannot be patched, since it changes each time between being read and being written; find its busiest writer with kubectl get node --watch --show-managed-fields -o yaml");

    /** Long enough for every scrape to see it, and for a mistake that spreads a few nodes at a time to add up. */
    private static final Duration COUNTS_AS_DISRUPTED = Duration.ofMinutes(15);

    private final NodeReconciler reconciler;
    private final RuleSet rules;
    private final boolean dryRun;

    private final InvestigationLimits limits;
    private final PatchSender sender;

    private final NodeMemory memory;
    private final NodeMemory.Registration registration;
    private final NodeDocument node;
    private final FactSource.LatestFacts latest;

    /** The time on the steady clock. */
    private final Instant now;

    /** The time on the wall clock. */
    private final Instant wallTime;

    private final HistoryKeeper history;

    /** The Node's creation time plus its age. The gate's deadline is compared with this. */
    private final Instant clusterTime;

    ReconcilePass(NodeReconciler reconciler, NodeMemory memory, NodeDocument node, InvestigationLimits limits) {
        rules = reconciler.settings().rules();
        dryRun = reconciler.settings().dryRun();
        this.reconciler = reconciler;
        this.limits = limits;
        sender = new PatchSender(reconciler, memory, node);
        this.memory = memory;
        this.node = node;
        latest = reconciler.facts().factsFor(node);
        now = reconciler.clocks().steady().instant();
        wallTime = reconciler.clocks().wall().instant();
        history = new HistoryKeeper(rules, node.state(), wallTime);
        registration = memory.registrationOf(node);
        clusterTime = node.state().created().plus(memory.age.since(node.state().created()));
    }

    NextPass run() throws ApiException {
        boolean paused = SafetyCheck.isPaused(node.state(), rules.gate(), rules.installation());
        if (paused != (memory.condition().verdict() == NodeVerdict.PAUSED)) {
            ChangeLog.pause(paused ? node.state().instructions().pause() : Optional.empty());
        }
        if (paused
                && !isGated()
                && history.ledgerWhilePaused().equals(node.state().ledger())) {
            return leaveAlone();
        }
        if (awaitsFirstAnswer()) {
            updateCondition("waiting for the cloud's first answer");
            return new NextPass.OnChange(endOfDisruption());
        }
        registration.planned = latest.facts();
        registration.plannedProviderId = node.state().providerId();
        SafetyPass safety = new SafetyPass(reconciler, node, registration, latest, constraints(), this::plan);
        Plan plan = latest.sharedOutage() ? leavingOutageUnrecorded(safety.choose()) : safety.choose();

        boolean mustWaitForFight = plan.changes().isEmpty() && registration.fights.delaysState(now);
        Optional<NodePatch> patch = mustWaitForFight ? Optional.empty() : NodePatch.of(node, plan);
        Optional<Problem> refusedWhole = patch.flatMap(_ -> registration.refusals.wholePatchRefusal());

        if (dryRun) {
            ChangeLog.wouldApply(plan.changes(), registration.previewed);
            registration.previewed = plan.changes();
        } else if (patch.isEmpty()) {
            registration.refusals.nothingLeftToWrite();
        } else if (refusedWhole.isEmpty()) {
            return write(plan, patch.get(), safety);
        } else if (tryLastResort(plan, safety)) {
            return new NextPass.AtOnce();
        }
        registration.conflictsInARow = 0;
        // A process that has only ever seen the Node with a plan waiting must recognise drift too.
        boolean startedWhileWaiting = registration.lastConverged.isEmpty() && node.hasWaitingLabel();
        if (plan.changes().isEmpty()
                && !plan.isBlockedByUndecidedRule()
                && (plan.withheld().isEmpty() || startedWhileWaiting)) {
            registration.lastConverged = Optional.of(new LastConverged(latest.facts(), node.state()));
        }
        report(plan, refusedWhole);
        return new NextPass.OnChange(registration.fights.nextChange(now))
                .orAt(safety.endOfWait())
                .orAt(history.countsUntil().map(this::onSteadyClock))
                .orAt(endOfDisruption())
                .orAt(gateDeadline());
    }

    /** Nothing is written, not even a problem. A wait starts again afterwards, since other nodes may have been paused too. */
    private NextPass leaveAlone() {
        registration.waitState.observe(Optional.empty(), now);
        registration.waitState.unstored = Optional.empty();
        memory.retryRefused();
        registration.conflictsInARow = 0;
        NodeCondition.PlanCounts counts = new NodeCondition.PlanCounts(
                0, 0, 0, 0, plan(node.state(), PlanConstraints.NONE).firedRules());
        memory.updateCondition(_ -> new NodeCondition(Optional.empty(), Optional.empty(), observed(), counts));
        return new NextPass.OnChange(endOfDisruption());
    }

    /**
     * The first plan waits for the cloud's first answer or failure, so that a new Node takes one write and not two. So does
     * the first after the Node has named its machine, or the gate could lift before that claim has been checked.
     */
    private boolean awaitsFirstAnswer() {
        Facts facts = latest.facts();
        boolean first = registration.planned == null
                || !registration.planned.cloud().equals(facts.cloud())
                || !registration.plannedProviderId.equals(node.state().providerId());
        return first
                && Needs.of(rules, facts, node.state()).stream()
                        .anyMatch(source -> facts.reading(source).isPending());
    }

    /** An outage takes nothing from the record and adds nothing to it, so it causes no write unless a key changes too. */
    private Plan leavingOutageUnrecorded(Plan plan) {
        Ledger stored = node.state().ledger();
        Ledger wanted = plan.ledger();
        boolean needsHistory = !plan.changes().isEmpty()
                || node.state().instructions().pause().isPresent()
                || !wanted.lastCounted().equals(stored.lastCounted());
        return plan.withLedger(new Ledger(
                wanted.entries(),
                stored.problems(),
                wanted.newer(),
                wanted.owned(),
                wanted.waiting(),
                (needsHistory ? wanted : stored).histories(),
                wanted.lastCounted()));
    }

    private PlanConstraints constraints() {
        return constraintsOfWrites().and(latest.constraints());
    }

    private PlanConstraints constraintsOfWrites() {
        return registration.fights.constraints(now).and(registration.refusals.constraints());
    }

    private Plan plan(NodeState state, PlanConstraints constraints) {
        return Planner.plan(rules, latest.facts(), state, clusterTime, constraints, registration.lastConverged);
    }

    private NextPass write(Plan plan, NodePatch patch, SafetyPass safety) throws ApiException {
        if (!registration.alwaysConflicts()) {
            updateCondition("the Node is being patched");
        }
        switch (sender.send(patch, plan.changes())) {
            case Outcome.Applied applied -> noteWrite(plan, applied.node(), safety);
            case Outcome.Denied denial -> investigate(plan, denial);
            case Outcome.Conflict _ -> {
                if (registration.alwaysConflicts()) {
                    report(plan, Optional.of(ALWAYS_CONFLICTS));
                }
            }
            case Outcome.Gone _ -> {}
        }
        return new NextPass.AtOnce();
    }

    private void noteWrite(Plan plan, NodeDocument written, SafetyPass safety) {
        registration.fights.applied(plan, node, written, now);
        safety.announce(plan, written);
    }

    /** When the Node stops counting as disrupted, if it counts now. The time is on its record, and so outlasts a restart. */
    private Optional<Instant> endOfDisruption() {
        return history.lastDisruption()
                .map(time -> onSteadyClock(time.plus(COUNTS_AS_DISRUPTED)))
                .filter(now::isBefore);
    }

    private Instant onSteadyClock(Instant time) {
        return now.plus(Duration.between(wallTime, time));
    }

    private void investigate(Plan plan, Outcome.Denied denial) throws ApiException {
        RefusalInvestigation investigation = new RefusalInvestigation(sender, node, plan);
        Optional<RefusalInvestigation.Findings> findings = limits.mayDryRun()
                ? investigation.explain(denial)
                : Optional.of(investigation.guess(denial, limits.refusedElsewhere()));
        if (findings.isEmpty()) {
            sender.foundOutOfDate();
        }
        // If the Node changes faster than dry runs can find the cause, the refusal is reported as it came.
        if (findings.isPresent() || registration.alwaysConflicts()) {
            registration.refusals.backOff(
                    findings.orElseGet(() -> RefusalInvestigation.Findings.wholePatch(denial, false)), isGated(), now);
        }
    }

    /** Sends the next part of a refused plan that is worth trying alone, and tells whether there was one. */
    private boolean tryLastResort(Plan plan, SafetyPass safety) throws ApiException {
        for (LastResort resort : registration.refusals.untried()) {
            if (resort == LastResort.MARK_WAITING && !plan.ledger().waiting().isEmpty() && !node.hasWaitingLabel()) {
                sender.send(NodePatch.markingAsWaiting(node), List.of());
                registration.refusals.untried().remove(resort);
                return true;
            }
            // The gate does a taint's work meanwhile, so a gated Node need not take one that would never be released.
            boolean isNeedless = resort == LastResort.REVOKE_WITHOUT_RECORD && isGated() && !history.isInService();
            Plan part = resort.partOf(resort == LastResort.LIFT_GATE ? withoutTheRest(plan) : plan, node.state());
            if (!isNeedless && !part.changes().isEmpty()) {
                Outcome outcome = sender.send(NodePatch.of(node, part).orElseThrow(), part.changes());
                if (outcome instanceof Outcome.Applied applied) {
                    noteWrite(part, applied.node(), safety);
                }
                if (!memory.copyIsStale) {
                    registration.refusals.untried().remove(resort);
                }
                return true;
            }
        }
        return false;
    }

    /** The plan if none of this one's changes but the lifting of the gate can be made. */
    private Plan withoutTheRest(Plan plan) {
        Set<Key> rest = plan.changes().stream()
                .map(Change::key)
                .filter(key -> !rules.gate().is(key))
                .collect(Collectors.toSet());
        return plan(node.state(), constraints().and(new PlanConstraints(rest, List.of())));
    }

    /** {@code unwritable} is why the plan could not be written, if it could not. */
    private void report(Plan plan, Optional<Problem> unwritable) {
        // Some problems are about writes to the Node failing, so they are reported but not stored on it.
        List<Problem> unstorable = Stream.concat(unwritable.stream(), registration.fights.fightOverState(now).stream())
                .toList();
        Set<Problem> problems = new LinkedHashSet<>(plan.problems());
        problems.addAll(unstorable);
        Set<Problem> ownProblems = new LinkedHashSet<>(
                latest.sharedOutage() ? constraintsOfWrites().problems() : plan.problems());
        ownProblems.addAll(unstorable);
        registration.problems.update(ownProblems, reconciler.metrics(), message -> reconciler.warn(node, message));
        memory.updateCondition(_ -> new NodeCondition(
                unwritable
                        .map(_ -> NodeCondition.UNWRITABLE)
                        .or(() -> plan.unsettled().map(_ -> withoutQuotingTags(plan))),
                unstorable.stream()
                        .findFirst()
                        .or(() ->
                                latest.sharedOutage() ? plan.problems().stream().findFirst() : Optional.empty()),
                observed(),
                new NodeCondition.PlanCounts(
                        problems.size(),
                        plan.undecided(),
                        plan.withheld().size(),
                        dryRun ? plan.changes().size() : 0,
                        plan.firedRules())));
    }

    /** Why the plan does not make the Node right, for the readiness probe, which anyone on the node's network can ask. */
    private String withoutQuotingTags(Plan plan) {
        if (latest.facts().warming().known().orElse(false)) {
            return "the instance is in a warm pool";
        }
        return RuleResult.firstBlocking(plan.ruleResults())
                        .map(undecided -> "rule " + Text.quote(undecided.rule()) + " is undecided")
                        .orElse("the node cannot be given all that the rules ask for yet")
                + "; the log says why";
    }

    private void updateCondition(String unsettled) {
        memory.updateCondition(condition -> condition.because(unsettled, observed()));
    }

    private NodeCondition.Observed observed() {
        NodeState state = registration.waitState.withUnstoredWait(node.state(), rules.installation());
        boolean hasProblem = !state.ledger().problems().isEmpty();
        return new NodeCondition.Observed(
                isGated(),
                NodeVerdict.of(state, rules.gate(), List.of(rules.installation()), hasProblem),
                endOfDisruption().isPresent(),
                Optional.of(Set.copyOf(node.state().roles())));
    }

    private boolean isGated() {
        return rules.gate().isOn(node.state());
    }

    /** The gate's timeout on the steady clock, if it is still to come. */
    private Optional<Instant> gateDeadline() {
        return rules.gate()
                .deadline(node.state())
                .filter(clusterTime::isBefore)
                .map(deadline -> now.plus(Duration.between(clusterTime, deadline)));
    }
}
