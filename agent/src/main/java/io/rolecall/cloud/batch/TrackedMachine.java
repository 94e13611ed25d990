package io.rolecall.cloud.batch;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.FailureStreak;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Freshness;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Binding;
import io.rolecall.core.plan.Verifier;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the controller knows of one Node's machine. A Node with another UID or providerID gets a new one. */
final class TrackedMachine {
    /** A kubelet registers with this taint, and the cloud's controller lifts it once it has set the providerID. */
    private static final String UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized";

    /** Within this time of a Node's creation, what is wrong with it may only be that something has yet to be set. */
    static final Duration SETTLING = Duration.ofMinutes(1);

    private static final Duration WHILE_SETTLING = Duration.ofSeconds(10);

    /** A machine that the cloud has stopped showing this often in a row is gone, which is no passing failure. */
    private static final int MISSES_BEFORE_GONE = 2;

    final String uid;
    final BatchReader.Scope scope;

    /** The latest copy of its Node. */
    NodeState node;

    /** When somebody last asked for it to be read again. */
    Instant awaitedSince = Instant.MIN;

    /** The networks that it votes for; empty until the cloud has said whether it shows the machine. */
    Optional<Set<String>> networks = Optional.empty();

    private final Verifier verifier;
    private Instant readAt = Instant.MAX;
    private Binding binding;
    private boolean answered;
    private @Nullable FailureStreak failures;
    private boolean usingEarlierAnswer;
    private int missesInARow;

    TrackedMachine(String uid, NodeState node, BatchReader.Scope scope, Verifier verifier) {
        this.uid = uid;
        this.node = node;
        this.scope = scope;
        this.verifier = verifier;
        binding = verifier.pending();
    }

    Binding binding() {
        return binding;
    }

    Freshness freshness() {
        return binding.state() == Binding.State.BOUND ? new Freshness(readAt, usingEarlierAnswer) : Freshness.TIMELESS;
    }

    boolean hasBeenAnswered() {
        return answered;
    }

    boolean isFailing() {
        return failures != null;
    }

    boolean isInOutage() {
        return failures != null && failures.reported().kind() != CloudException.Kind.TOO_EARLY;
    }

    List<Problem> problems(Instant now) {
        return failures != null
                        && usingEarlierAnswer
                        && (missesInARow >= MISSES_BEFORE_GONE || failures.isWorthReporting(now))
                ? List.of(failures.asStaleAnswer("the last good answer"))
                : List.of();
    }

    /**
     * Takes in an answer. One that tells nothing leaves the earlier verdict as it was, whether that was good or bad.
     *
     * @param mayWait whether the Node is so new that its lack of a providerID is no problem yet
     */
    void update(Lookup answer, Optional<String> clusterNetwork, Instant askedAt, Instant now, boolean mayWait) {
        answered = true;
        Lookup lookup = answer instanceof Lookup.Found found
                        && found.candidates().stream()
                                .allMatch(each -> each.names().isEmpty())
                        && verifier.bind(node, found.candidates(), clusterNetwork)
                                        .state()
                                == Binding.State.UNKNOWN
                ? new Lookup.Missing(Verifier.NO_NAMES_YET, true)
                : answer;
        missesInARow = lookup instanceof Lookup.Missing ? missesInARow + 1 : 0;
        CloudException failure = lookup instanceof Lookup.Missing missing && missing.mayAppear()
                ? new CloudException(CloudException.Kind.TOO_EARLY, Route.BATCH, missing.reason())
                : lookup.failure().orElse(null);
        if (failure == null) {
            failures = null;
        } else {
            failures = failures != null ? failures : new FailureStreak(failure, now);
            failures.add(failure);
        }
        usingEarlierAnswer = false;
        if (mayWait
                && failure != null
                && lookup instanceof Lookup.Missing
                && node.providerId().isEmpty()
                && !node.taints(UNINITIALIZED).isEmpty()
                && binding.equals(verifier.pending())) {
            return;
        }
        Binding latest = lookup instanceof Lookup.Found found
                ? verifier.bind(node, preferringTheBoundOne(found.candidates()), clusterNetwork)
                : failures != null
                        ? verifier.unknown(failures.reported().reason())
                        : lookup.bind(verifier, node, clusterNetwork);
        if (latest.state() != Binding.State.UNKNOWN || binding.state() == Binding.State.UNKNOWN) {
            binding = latest;
            readAt = askedAt;
        } else {
            usingEarlierAnswer = binding.state() == Binding.State.BOUND;
        }
    }

    /** An instance that later turns up with the same name does not unbind the Node from its own. */
    private List<Instance> preferringTheBoundOne(List<Instance> candidates) {
        Optional<String> bound = binding.facts().machine().known().map(Machine::resource);
        for (Instance candidate : candidates) {
            if (bound.isPresent()
                    && bound.equals(candidate.facts().machine().known().map(Machine::resource))) {
                Facts filledIn = candidate.facts().orEarlier(binding.facts());
                usingEarlierAnswer = !filledIn.equals(candidate.facts());
                return List.of(candidate.withFacts(filledIn));
            }
        }
        return candidates;
    }

    /** How long to wait after the last answer. {@code wallTime} is only for the Node's age. */
    Duration nextReadAfter(Duration refresh, Instant wallTime, ReadPolicy policy) {
        if (failures != null) {
            return policy.afterControllerFailure(refresh, failures);
        }
        if (binding.facts().warming().known().orElse(false)) {
            return policy.whileWarming(Route.BATCH, refresh);
        }
        if (binding.state() == Binding.State.REFUSED
                && node.created().plus(SETTLING).isAfter(wallTime)) {
            return Durations.min(refresh, WHILE_SETTLING);
        }
        return policy.afterSuccess(Route.BATCH, refresh, Duration.between(node.created(), wallTime));
    }
}
