package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers what admission has refused on one Node, and leaves that out until it is told to try again. */
final class AdmissionRefusalTracker {
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(4), Duration.ofMinutes(5));
    private static final Backoff WHILE_GATED = new Backoff(BACKOFF.first(), Duration.ofMinutes(2));

    /** While no patch is accepted, no drift is repaired either, so the wait stays short. */
    private static final Backoff FOR_WHOLE_PATCH = new Backoff(BACKOFF.first(), Duration.ofSeconds(12));

    private final RandomGenerator random;
    private final Map<Key, Refusal> refusedKeys = new TreeMap<>();
    private Optional<Refusal> refusedListing = Optional.empty();
    private Optional<Refusal> refusedWhole = Optional.empty();
    private Set<LastResort> untried = EnumSet.noneOf(LastResort.class);
    private int refusalsInARow;

    /** When to try again, which is later after each refusal; empty if nothing is being left out. */
    private Optional<Instant> retryAt = Optional.empty();

    AdmissionRefusalTracker(RandomGenerator random) {
        this.random = random;
    }

    /** Starts to leave out what was refused, or goes on doing so for longer. */
    void backOff(RefusalInvestigation.Findings findings, boolean gated, Instant now) {
        Optional<Refusal> listing = findings.listing().map(latest -> steadied(refusedListing.orElse(null), latest));
        refusedWhole = findings.whole().map(latest -> steadied(refusedWhole.orElse(null), latest));
        // While backing off, the patch left out what was refused before, so the findings say nothing about that.
        if (!isBackingOff()) {
            refusedKeys.keySet().retainAll(findings.keys().keySet());
            refusedListing = Optional.empty();
        }
        findings.keys().forEach((key, refusal) -> refusedKeys.put(key, steadied(refusedKeys.get(key), refusal)));
        refusedListing = listing.isPresent() ? listing : refusedListing;

        untried = isOutOfRoom() ? EnumSet.allOf(LastResort.class) : EnumSet.of(LastResort.LIFT_GATE);
        Backoff backoff = refusedWhole.isPresent() ? FOR_WHOLE_PATCH : gated ? WHILE_GATED : BACKOFF;
        retryAt = Optional.of(now.plus(backoff.delay(++refusalsInARow, random)));
    }

    /**
     * A refusal keeps its first wording for as long as its remedy is the same. A webhook's message may differ from one
     * request to the next, and each new wording would be a write.
     */
    private static Refusal steadied(@Nullable Refusal earlier, Refusal latest) {
        return earlier != null && earlier.remedy() == latest.remedy() ? earlier : latest;
    }

    /** Notes that a pass had nothing to write. If nothing was left out of it, the refusals are over. */
    void nothingLeftToWrite() {
        if (refusedKeys.isEmpty() && refusedListing.isEmpty()) {
            retryRefused();
        }
        if (!isBackingOff()) {
            refusedKeys.clear();
            refusedListing = Optional.empty();
            refusalsInARow = 0;
        }
        refusedWhole = Optional.empty();
    }

    /** The problem, for as long as the whole patch is not worth sending again. */
    Optional<Problem> wholePatchRefusal() {
        return isBackingOff() ? refusedWhole.map(Refusal::problem) : Optional.empty();
    }

    /** Whether the last whole patch was refused because the Node is too full for it. */
    boolean isOutOfRoom() {
        return refusedWhole.filter(Refusal::isForLackOfRoom).isPresent();
    }

    /** Each is tried once for each time that the whole patch is refused. */
    Set<LastResort> untried() {
        return untried;
    }

    PlanConstraints constraints() {
        if (!isBackingOff()) {
            return PlanConstraints.NONE;
        }
        return new PlanConstraints(
                Set.copyOf(refusedKeys.keySet()),
                Stream.concat(refusedKeys.values().stream(), refusedListing.stream())
                        .map(Refusal::problem)
                        .toList(),
                refusedListing.isEmpty());
    }

    Optional<Instant> retryAt() {
        return retryAt;
    }

    /** The next patch will have everything in it again. */
    void retryRefused() {
        retryAt = Optional.empty();
    }

    private boolean isBackingOff() {
        return retryAt.isPresent();
    }
}
