package io.rolecall.daemon.reconcile;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.plan.LastConverged;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.observe.ApiserverBackoff;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.AgeTracker;
import io.rolecall.time.Clocks;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Everything that the {@link NodeReconciler} remembers about one Node between passes. One pass at a time may use it. */
public final class NodeMemory {
    public final String name;
    final ApiserverBackoff patchBackoff;
    final AgeTracker age;

    /** Whether the Node must be read afresh before the next plan. */
    boolean copyIsStale;

    /** How many passes in a row have left more to do. */
    int busyPasses;

    /** How many requests the latest pass made, and whether it stored a write. */
    int requests;

    boolean wrote;

    private final RandomGenerator random;

    private final Consumer<NodeCondition> observer;
    private NodeCondition condition = NodeCondition.UNKNOWN;
    private @Nullable Registration registration;

    /** What has been learnt about one Node object. A Node that registers again is a new one, and starts with none of it. */
    static final class Registration {
        /** A busy Node causes a conflict now and then. This many in a row mean that no write is getting through. */
        private static final int LASTING_CONFLICTS = 10;

        final String uid;
        final WriteFightDetector fights;
        final AdmissionRefusalTracker refusals;
        final ProblemReporter problems = new ProblemReporter();
        final WaitState waitState = new WaitState();
        int conflictsInARow;

        Optional<LastConverged> lastConverged = Optional.empty();

        /** The facts of the last plan; null before the first. */
        @Nullable
        Facts planned;

        /** The Node's providerID at the last plan. */
        String plannedProviderId = "";

        /** In a dry run, the changes that have already been logged. */
        List<Change> previewed = List.of();

        boolean alwaysConflicts() {
            return conflictsInARow >= LASTING_CONFLICTS;
        }

        private Registration(String uid, RandomGenerator random) {
            this.uid = uid;
            fights = new WriteFightDetector(random);
            refusals = new AdmissionRefusalTracker(random);
        }
    }

    /** {@code observer} is told whenever the Node's condition changes, on the thread of the pass. */
    NodeMemory(String name, Clocks clocks, RandomGenerator random, Metrics metrics, Consumer<NodeCondition> observer) {
        this.name = name;
        this.random = random;

        this.observer = observer;
        patchBackoff = new ApiserverBackoff("patch Node " + name, random, metrics);
        age = new AgeTracker(clocks);
    }

    Registration registrationOf(NodeDocument node) {
        if (registration == null || !registration.uid.equals(node.uid())) {
            registration = new Registration(node.uid(), random);
        }
        return registration;
    }

    NodeCondition condition() {
        return condition;
    }

    void updateCondition(UnaryOperator<NodeCondition> update) {
        condition = update.apply(condition);
        observer.accept(condition);
    }

    /** When what admission has refused may be tried again; empty if nothing is being left out. */
    public Optional<Instant> retryAt() {
        return registration == null ? Optional.empty() : registration.refusals.retryAt();
    }

    /** The keys that admission has refused, and that are being left out. */
    public Set<Key> refusedKeys() {
        return registration == null
                ? Set.of()
                : registration.refusals.constraints().frozenKeys();
    }

    /** Has the next pass try again what admission has refused. */
    public void retryRefused() {
        if (registration != null) {
            registration.refusals.retryRefused();
        }
    }

    /** Whether writes to the Node are failing, so that any further one is a retry. */
    public boolean isFailing() {
        return patchBackoff.isFailing()
                || retryAt().isPresent()
                || (registration != null && registration.alwaysConflicts());
    }

    public int requestsOfLastPass() {
        return requests;
    }

    public boolean lastPassWrote() {
        return wrote;
    }

    /** Whether a pass has come to a verdict: it has made a plan, or has found the Node paused. */
    public boolean hasBeenJudged() {
        return hasBeenPlanned() || condition.verdict() == NodeVerdict.PAUSED;
    }

    public boolean hasBeenPlanned() {
        return registration != null && registration.planned != null;
    }
}
