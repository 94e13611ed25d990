package io.rolecall.cloud.batch;

import io.rolecall.time.KeyedDelayQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The machines of one scope that wait to be read. It has two lanes, with one call at a time in each, so that a new Node never
 * waits for a refresh, and those that arrive during a call share the next.
 */
final class ScopeQueue {
    /** This keeps refreshes and retries under 5% of EC2's 20 requests a second, however many machines are failing. A cloud with tighter limits asks for more rest. */
    private static final Duration BETWEEN_ROUTINE_CALLS = Duration.ofMillis(1200);

    private final int batchSize;
    private final Set<TrackedMachine> fresh = new LinkedHashSet<>();
    private final KeyedDelayQueue<TrackedMachine> retries = new KeyedDelayQueue<>();
    private final KeyedDelayQueue<TrackedMachine> refreshes = new KeyedDelayQueue<>();
    private final Set<TrackedMachine> beingRead = new HashSet<>();
    private final Set<TrackedMachine> toReadAgain = new HashSet<>();
    private final Set<FleetCollector.Lane> busy = EnumSet.noneOf(FleetCollector.Lane.class);
    private Instant nextRoutineCall = Instant.MIN;
    private Instant nextRefresh = Instant.MIN;
    private Instant pausedUntil = Instant.MIN;

    ScopeQueue(int batchSize) {
        this.batchSize = batchSize;
    }

    void addNew(TrackedMachine machine) {
        fresh.add(machine);
    }

    void schedule(TrackedMachine machine, Instant due) {
        // A first read goes before any retry, or in an outage some machines would never get theirs.
        boolean urgent = toReadAgain.contains(machine) || !machine.hasBeenAnswered();
        remove(machine);
        (urgent || machine.isFailing() ? retries : refreshes).put(machine, urgent ? Instant.EPOCH : due);
    }

    /** Brings a machine's turn forward. One that is being read just now is read again, since that answer may be too old. */
    void expedite(TrackedMachine machine, Instant now) {
        if (retries.remove(machine) || refreshes.remove(machine)) {
            retries.put(machine, now);
        } else if (beingRead.contains(machine)) {
            toReadAgain.add(machine);
        }
    }

    void remove(TrackedMachine machine) {
        fresh.remove(machine);
        beingRead.remove(machine);
        toReadAgain.remove(machine);
        retries.remove(machine);
        refreshes.remove(machine);
    }

    /** The cloud has asked for a rest, which holds for both lanes. */
    void pauseUntil(Instant time) {
        pausedUntil = later(pausedUntil, time);
    }

    /** Puts off the refreshes alone, since a retry is often for a new Node whose machine has yet to show. */
    void restUntil(Instant time) {
        nextRefresh = later(nextRefresh, time);
    }

    /** When the lane next has a call to make; empty if it is busy or has nothing waiting. */
    Optional<Instant> nextDue(FleetCollector.Lane lane) {
        if (busy.contains(lane)) {
            return Optional.empty();
        }
        return switch (lane) {
            case NEW -> fresh.isEmpty() ? Optional.empty() : Optional.of(pausedUntil);
            case ROUTINE ->
                Stream.concat(retries.earliest().stream(), nextRefreshDue().stream())
                        .min(Comparator.naturalOrder())
                        .map(due -> later(due, later(nextRoutineCall, pausedUntil)));
        };
    }

    /**
     * Takes the machines for the lane's next call.
     *
     * @param slack a refresh also takes machines that are due within this time, so that they come to share their calls
     */
    List<TrackedMachine> take(FleetCollector.Lane lane, Instant now, Duration slack) {
        List<TrackedMachine> batch = new ArrayList<>();
        if (lane == FleetCollector.Lane.NEW) {
            fresh.stream().limit(batchSize).forEach(batch::add);
            batch.forEach(fresh::remove);
        } else {
            batch.addAll(retries.takeDue(now, batchSize));
            if (nextRefreshDue().filter(due -> !due.isAfter(now)).isPresent()) {
                batch.addAll(refreshes.takeDue(now.plus(slack), batchSize - batch.size()));
            }
            // A new leader has every machine to read, and repairs nothing until it has.
            if (batch.stream().allMatch(TrackedMachine::hasBeenAnswered)) {
                nextRoutineCall = now.plus(BETWEEN_ROUTINE_CALLS);
            }
        }
        busy.add(lane);
        beingRead.addAll(batch);
        return batch;
    }

    void finished(FleetCollector.Lane lane) {
        busy.remove(lane);
    }

    boolean isUnused() {
        return busy.isEmpty()
                && fresh.isEmpty()
                && retries.earliest().isEmpty()
                && refreshes.earliest().isEmpty();
    }

    private Optional<Instant> nextRefreshDue() {
        return refreshes.earliest().map(due -> later(due, nextRefresh));
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
