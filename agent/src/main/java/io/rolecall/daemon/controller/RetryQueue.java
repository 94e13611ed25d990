package io.rolecall.daemon.controller;

import static java.util.Objects.requireNonNull;

import io.rolecall.time.KeyedDelayQueue;
import io.rolecall.time.TokenBucket;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The Nodes whose writes are failing, in line for their next try. All of them share one budget of requests, so the apiserver has the
 * same small load whether ten Nodes are failing or ten thousand. Each success is a sign that the cause is gone, and lets several more
 * go at once. For one thread at a time.
 */
final class RetryQueue {
    /** Five requests a second, which leaves room under ten for the Lease and for Events. */
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(200);

    private static final int BURST = 2;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
    private static final int FREE_TURNS_FOR_A_SUCCESS = 4;

    /** While no more Nodes than this are failing, a refusal is looked into at once. */
    private static final int FEW = 4;

    /** A Node gives way to the others after every so many tries. */
    private static final int TRIES_IN_A_ROUND = 2;

    /** The Nodes with the fewest tries go first, and among them the newest. So a brief failure never waits behind a lasting one. */
    private record Place(int round, long arrival) {}

    private final TokenBucket budget = new TokenBucket(BURST, BETWEEN_REQUESTS, LONGEST_WAIT);
    private final Map<String, Integer> tries = new HashMap<>();
    private final KeyedDelayQueue<String> backingOff = new KeyedDelayQueue<>();
    private final NavigableMap<Place, String> due =
            new TreeMap<>(Comparator.comparingInt(Place::round).thenComparingLong(place -> -place.arrival()));
    private final Map<String, Place> places = new HashMap<>();
    private long arrivals;
    private int freeTurns;

    boolean hasFewFailingNodes() {
        return tries.size() <= FEW;
    }

    /** Whether the Node has failed, and has not since been found well. */
    boolean has(String name) {
        return tries.containsKey(name);
    }

    /** Puts a Node in line from this time on. One that is in line already keeps its place. */
    void failing(String name, Instant retryAt) {
        tries.putIfAbsent(name, 0);
        if (!places.containsKey(name)) {
            backingOff.put(name, retryAt);
        }
    }

    /** Keeps a failing Node out of line until {@link #failing} is called, since the apiserver has asked for a rest. */
    void setAside(String name) {
        tries.putIfAbsent(name, 0);
        backingOff.remove(name);
        leaveLine(name);
    }

    /** The Node or its facts have changed, which may have removed the cause, so its earlier tries no longer count against it. */
    void changed(String name) {
        tries.replace(name, 0);
        if (leaveLine(name)) {
            joinLine(name);
        }
    }

    /** {@code byWriting} is whether a write got through, as opposed to none being needed any more. */
    void recovered(String name, boolean byWriting) {
        backingOff.remove(name);
        leaveLine(name);
        if (tries.remove(name) != null && byWriting) {
            freeTurns += FREE_TURNS_FOR_A_SUCCESS;
        }
    }

    void spend(int requests, Instant now) {
        budget.spend(requests, now);
    }

    /** The Node whose turn it is, if it is anyone's. Its first request has been paid for. */
    Optional<String> take(Instant now) {
        backingOff.takeDue(now, Integer.MAX_VALUE).forEach(this::joinLine);
        if (freeTurns > 0 && due.isEmpty()) {
            backingOff.takeDue(Instant.MAX, 1).forEach(this::joinLine);
        }
        if (due.isEmpty()) {
            freeTurns = 0;
            return Optional.empty();
        } else if (freeTurns > 0) {
            freeTurns--;
        } else if (budget.isAvailable(now)) {
            budget.spend(1, now);
        } else {
            return Optional.empty();
        }
        String name = requireNonNull(due.firstEntry()).getValue();
        leaveLine(name);
        tries.merge(name, 1, Integer::sum);
        return Optional.of(name);
    }

    /** When to call {@link #take} again, after it has given nothing. */
    Optional<Instant> nextTurn() {
        return due.isEmpty() ? backingOff.earliest() : Optional.of(budget.availableAt());
    }

    private void joinLine(String name) {
        Place place = new Place(tries.getOrDefault(name, 0) / TRIES_IN_A_ROUND, arrivals++);
        places.put(name, place);
        due.put(place, name);
    }

    private boolean leaveLine(String name) {
        Place place = places.remove(name);
        return place != null && due.remove(place) != null;
    }
}
