package io.rolecall.daemon;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Restraints;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Outcome;
import io.rolecall.support.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Finds which parts of a refused patch admission objects to, and holds those back. For the reconciling thread only. */
final class Refusals {
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(4), Duration.ofMinutes(5));
    private static final Backoff WHILE_GATED = new Backoff(BACKOFF.first(), Duration.ofMinutes(2));

    /** With nothing applied the node may still be gated, so it must not wait long once the cause is gone. */
    private static final Backoff WHOLE_PATCH = new Backoff(BACKOFF.first(), Duration.ofSeconds(12));

    private final Nodes nodes;
    private final RandomGenerator random;
    private final Runnable progress;

    private final Map<Key, Problem> refusedKeys = new TreeMap<>();
    private Optional<Problem> refusedListing = Optional.empty();
    private Optional<Problem> everything = Optional.empty();
    private boolean triedGateAlone;
    private int rounds;
    private Instant until = Instant.MIN;

    Refusals(Nodes nodes, RandomGenerator random, Runnable progress) {
        this.nodes = nodes;
        this.random = random;
        this.progress = progress;
    }

    /** Learns from a refusal by dry runs. It learns nothing if the Node changes meanwhile. */
    void investigate(NodeDocument node, Plan plan, Outcome.Denied denial, boolean gated, Instant now)
            throws ApiException {
        Map<Key, Problem> found = new TreeMap<>();
        boolean listingAtFault = false;
        Outcome untouched = nodes.dryRun(NodePatch.of(node, List.<Change>of()));
        if (!(untouched instanceof Outcome.Denied)) {
            if (!(untouched instanceof Outcome.Applied) || !bisect(node, plan.changes(), found)) {
                return;
            }
            listingAtFault = found.isEmpty() && isAcceptedWithoutListingExistingKeys(node, plan);
        }
        // The first wording of each refusal stays, in case a webhook's message differs from one request to the next.
        if (!holding(now)) {
            refusedKeys.keySet().retainAll(found.keySet());
        }
        found.forEach(refusedKeys::putIfAbsent);
        if (listingAtFault) {
            refusedListing = refusedListing.or(() -> Optional.of(RefusalCause.ofOwnedList(denial)));
        } else if (!holding(now)) {
            refusedListing = Optional.empty();
        }
        everything = found.isEmpty() && !listingAtFault
                ? everything.or(() -> Optional.of(
                        untouched instanceof Outcome.Denied ofNothing
                                ? RefusalCause.ofWholePatch(ofNothing, true)
                                : RefusalCause.ofWholePatch(denial, false)))
                : Optional.empty();
        triedGateAlone = false;
        until = now.plus(
                (everything.isPresent() ? WHOLE_PATCH : gated ? WHILE_GATED : BACKOFF).delay(++rounds, random));
    }

    /** Tells whether every dry run gave a verdict. */
    private boolean bisect(NodeDocument node, List<Change> changes, Map<Key, Problem> found) throws ApiException {
        if (changes.isEmpty()) {
            return true;
        }
        progress.run();
        Outcome outcome = nodes.dryRun(NodePatch.of(node, changes));
        if (outcome instanceof Outcome.Applied applied) {
            // The policy refuses a patch that puts a key on the owned list if a webhook has stripped that key from it.
            changes.stream()
                    .filter(change ->
                            change.after() != null && applied.node().state().get(change.key()) == null)
                    .forEach(change -> found.put(change.key(), RefusalCause.ofStripped(change)));
            return true;
        }
        if (!(outcome instanceof Outcome.Denied denial)) {
            return false;
        }
        if (changes.size() == 1) {
            found.put(changes.getFirst().key(), RefusalCause.ofChange(changes.getFirst(), denial));
            return true;
        }
        int half = changes.size() / 2;
        return bisect(node, changes.subList(0, half), found)
                && bisect(node, changes.subList(half, changes.size()), found);
    }

    private boolean isAcceptedWithoutListingExistingKeys(NodeDocument node, Plan plan) throws ApiException {
        NodeState before = node.state();
        NavigableSet<Key> owned = new TreeSet<>(plan.ledger().owned());
        if (!owned.removeIf(
                key -> before.get(key) != null && !before.ledger().owned().contains(key))) {
            return false;
        }
        Optional<NodePatch> rest =
                NodePatch.of(node, plan.withLedger(plan.ledger().withOwned(owned)));
        return rest.isEmpty() || nodes.dryRun(rest.get()) instanceof Outcome.Applied;
    }

    /** Notes that a pass ended with nothing left to write. If nothing was held back, the refusals are over. */
    void settled(Instant now) {
        if (!holding(now)) {
            refusedKeys.clear();
            refusedListing = Optional.empty();
            rounds = 0;
        }
        everything = Optional.empty();
    }

    /** The problem, while the whole patch is not worth sending. */
    Optional<Problem> blanket(Instant now) {
        return everything.filter(_ -> holding(now));
    }

    /** A patch that only lifts the gate is tried once each time that the whole patch has been refused. */
    boolean mayTryGateAlone() {
        return !triedGateAlone;
    }

    void triedGateAlone() {
        triedGateAlone = true;
    }

    Restraints restraints(Instant now) {
        if (!holding(now)) {
            return Restraints.NONE;
        }
        return new Restraints(
                Set.copyOf(refusedKeys.keySet()),
                Stream.concat(refusedKeys.values().stream(), refusedListing.stream())
                        .toList(),
                refusedListing.isEmpty());
    }

    Optional<Instant> nextChange(Instant now) {
        return Optional.of(until).filter(now::isBefore);
    }

    private boolean holding(Instant now) {
        return now.isBefore(until);
    }
}
