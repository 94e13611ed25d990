package io.rolecall.daemon.reconcile;

import io.rolecall.core.facts.Freshness;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Safety;
import io.rolecall.core.safety.Census;
import io.rolecall.core.safety.Evidence;
import io.rolecall.core.safety.SafetyCheck;
import io.rolecall.core.safety.Step;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of one pass that concerns {@code safety}. It gathers the {@link Evidence} that the {@link SafetyCheck} asks for, settles
 * what is written, and announces holds and approvals.
 */
final class SafetyPass {
    private static final Logger LOG = LoggerFactory.getLogger(SafetyPass.class);

    private final NodeReconciler reconciler;
    private final RuleSet rules;
    private final Safety safety;
    private final NodeDocument node;
    private final WaitState clock;
    private final AdmissionRefusalTracker refusals;
    private final Freshness freshness;
    private final SafetyCheck check;

    /** The time on the steady clock. */
    private final Instant now;

    private boolean isApproved;

    SafetyPass(
            NodeReconciler reconciler,
            NodeDocument node,
            NodeMemory.Registration registration,
            FactSource.LatestFacts latest,
            PlanConstraints constraints,
            SafetyCheck.Planning planning) {
        this.reconciler = reconciler;
        this.node = node;
        rules = reconciler.settings().rules();
        safety = rules.safetyOrDefault();
        clock = registration.waitState;
        refusals = registration.refusals;
        freshness = latest.freshness();
        now = reconciler.clocks().steady().instant();
        NodeState state = clock.withUnstoredWait(node.state(), rules.installation());
        check = new SafetyCheck(
                rules,
                latest.facts(),
                state,
                constraints,
                reconciler.clocks().wall().instant(),
                planning);
    }

    /** What to write now. A dry run never waits, and so shows where the Node would end up. */
    Plan choose() {
        boolean paused = SafetyCheck.isPaused(node.state(), rules.gate(), rules.installation());
        if (reconciler.settings().dryRun() && !paused) {
            return check.plan();
        }
        Optional<Waiting> labelled = node.hasWaitingLabel() ? recordOn(node) : Optional.empty();
        clock.observe(paused ? Optional.empty() : clock.unstored.or(() -> labelled), now);
        Step step = decide();
        isApproved = step.equals(new Step.Apply(Step.Grounds.APPROVED));
        Plan plan = check.write(step);
        rememberWaitIfUnstored(plan);
        return plan;
    }

    /** When the wait ends, if that is still to come. */
    Optional<Instant> endOfWait() {
        return clock.end(safety.waitTime()).filter(now::isBefore);
    }

    /** Says so if this write has begun or ended a wait, has begun a hold, or was approved. */
    void announce(Plan plan, NodeDocument written) {
        ChangeLog.waiting(recordOn(node).orElse(null), recordOn(written).orElse(null), plan);
        recordOn(written).ifPresent(record -> announceIfNewlyHeld(record, written));
        if (isApproved) {
            reconciler
                    .nodes()
                    .sendEvent(
                            written,
                            EventReason.APPROVED,
                            ChangeLog.approved(check.changeId().orElseThrow()));
        }
    }

    private Step decide() {
        Set<Key> refused = refusals.constraints().frozenKeys();
        Evidence evidence = evidence();
        Step step = check.next(evidence, refused);
        if (step instanceof Step.TakeCensus && clock.hold.isPresent()) {
            return clock.hold.get();
        }
        // A census is wasted while every patch is refused, and until the tags that were asked for have come.
        boolean canWrite = refusals.wholePatchRefusal().isEmpty() || refusals.isOutOfRoom();
        boolean awaitsTags = clock.hasAskedForTags && evidence.tags() != Evidence.Tags.READ_AFTER_END_OF_WAIT;
        if (step instanceof Step.TakeCensus && canWrite && !awaitsTags) {
            step = census().map(taken -> check.next(evidence.with(taken), refused))
                    .orElse(step);
            clock.hold = step instanceof Step.Hold hold ? Optional.of(hold) : Optional.empty();
        }
        if (step instanceof Step.ReadTags) {
            clock.hasAskedForTags = true;
            reconciler.facts().readAgain(node);
        }
        return step;
    }

    private Evidence evidence() {
        Instant end = clock.end(safety.waitTime()).orElse(Instant.MAX);
        Evidence.Tags tags = freshness.failing() || check.lacksAnswer()
                ? Evidence.Tags.UNREADABLE
                : freshness.readAt().isBefore(end)
                        ? Evidence.Tags.READ_BEFORE_END_OF_WAIT
                        : Evidence.Tags.READ_AFTER_END_OF_WAIT;
        return new Evidence(!end.isAfter(now), tags, Optional.empty());
    }

    /**
     * A census that lets the plan go ahead is used once, since it is soon out of date. After one that fails, the Node waits again
     * from the start: other nodes may be cut off too, and need the time to mark themselves.
     */
    private Optional<Census> census() {
        try {
            return Optional.of(takeCensus());
        } catch (ApiException e) {
            LOG.warn("cannot count the Nodes that are waiting, so this one waits again: {}", e.reason());
            reconciler.metrics().increment(Metric.APISERVER_ERRORS);
            clock.restart(now);
            return Optional.empty();
        }
    }

    /** The Nodes that wait are listed first, so that one which goes ahead meanwhile is in one list at least. */
    private Census takeCensus() throws ApiException {
        NodeStore nodes = reconciler.nodes();
        int tooMany = safety.maxNodes() + 1;
        Census census = new Census();
        nodes.forSomeWaiting(tooMany, other -> census.count(other.name()));
        if (census.size() < tooMany) {
            // The label of a Node that is paused, or whose agent has stopped, outlasts its period.
            long periodStart =
                    reconciler.clocks().wall().instant().minus(safety.period()).getEpochSecond();
            nodes.forSome(
                    History.DISRUPTED_LABEL.name() + ">" + Math.max(0, periodStart),
                    tooMany,
                    other -> census.count(other.name()));
        }
        if (census.size() < tooMany) {
            for (Census.RoleLabel role : check.rolesTaken()) {
                // Fetch one more Node than could be waiting to lose the role: those that count, and this one.
                nodes.forSome(role.selector(), census.size() + 2, other -> census.addRolesOf(other.state()));
            }
        }
        return census;
    }

    /** A Node that is too full to record a wait must still come to the end of it, or filling a Node would be a way to keep a role. */
    private void rememberWaitIfUnstored(Plan plan) {
        Optional<Waiting> wanted = plan.ledger().waitingOf(rules.installation());
        if (wanted.isPresent() && !wanted.equals(recordOn(node)) && refusals.isOutOfRoom()) {
            announceIfNewlyHeld(wanted.get(), node);
            clock.unstored = wanted;
        } else if (wanted.isPresent() || check.changeId().isEmpty()) {
            clock.unstored = Optional.empty();
        }
    }

    private void announceIfNewlyHeld(Waiting record, NodeDocument latest) {
        boolean wasHeld =
                clock.unstored.or(() -> recordOn(node)).filter(Waiting::isHeld).isPresent();
        if (!wasHeld && record.stage() instanceof Waiting.Held held) {
            reconciler.nodes().sendEvent(latest, EventReason.HELD, ChangeLog.held(record, held));
        }
    }

    private Optional<Waiting> recordOn(NodeDocument copy) {
        return copy.state().ledger().waitingOf(rules.installation());
    }
}
