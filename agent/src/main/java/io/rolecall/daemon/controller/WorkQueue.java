package io.rolecall.daemon.controller;

import static java.util.Objects.requireNonNull;

import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.time.KeyedDelayQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The Nodes that need a pass, by name. A Node is never given to two workers at once. New Nodes go first. Those whose last pass was slow
 * go last, and so do retries, which wait in a {@link RetryQueue}. Those two kinds get at most half of the workers, so that they cannot hold
 * up the others. Safe for use by several threads.
 */
final class WorkQueue {
    private enum Rank {
        NEW,
        ORDINARY,
        SLOW
    }

    /**
     * One pass to make.
     *
     * @param isRetry whether it is the Node's turn to try again what has failed
     * @param mayInvestigate whether the budget allows for finding the cause of a refusal
     */
    record Task(String name, boolean isRetry, boolean mayInvestigate) {}

    /**
     * What came of a pass.
     *
     * @param isFailing whether writes to the Node are failing
     * @param retryAt when what admission has refused may be tried again
     */
    record Result(NextPass next, boolean isFailing, Optional<Instant> retryAt, int requests, boolean wrote) {
        /** For a pass that made no request. */
        static Result of(NextPass next) {
            return new Result(next, false, Optional.empty(), 0, false);
        }
    }

    private final Predicate<String> isNew;
    private final int maxSlow;
    private final InstantSource clock;
    private final IntConsumer depth;
    private final Map<Rank, SequencedSet<String>> ready = new EnumMap<>(Rank.class);
    private final Set<String> running = new HashSet<>();
    private final Set<String> changedWhileRunning = new HashSet<>();
    private final KeyedDelayQueue<String> timers = new KeyedDelayQueue<>();
    private final RetryQueue retries = new RetryQueue();

    /** The Nodes that are backing off, whose turns even a change does not bring forward. */
    private final Set<String> backingOff = new HashSet<>();

    private final Set<String> slow = new HashSet<>();
    private final Set<String> runningSlow = new HashSet<>();

    /** {@code depth} is told how many Nodes wait, slow ones aside, whenever that changes. */
    WorkQueue(Predicate<String> isNew, int workers, InstantSource clock, IntConsumer depth) {
        this.isNew = isNew;
        this.maxSlow = Math.max(1, workers / 2);
        this.clock = clock;
        this.depth = depth;
        Stream.of(Rank.values()).forEach(rank -> ready.put(rank, new LinkedHashSet<>()));
    }

    /** The Node or its facts have changed. */
    synchronized void add(String name) {
        retries.changed(name);
        enqueue(name);
    }

    private void enqueue(String name) {
        if (running.contains(name)) {
            changedWhileRunning.add(name);
        } else if (!backingOff.contains(name) && ready.values().stream().noneMatch(names -> names.contains(name))) {
            timers.remove(name);
            waiting(slow.contains(name) ? Rank.SLOW : isNew.test(name) ? Rank.NEW : Rank.ORDINARY)
                    .add(name);
            publishDepth();
            // Any one worker will do, and waking them all for each Node would cost more than its plan.
            notify();
        }
    }

    /** Waits for a task, which the caller must hand back to {@link #done}. */
    synchronized Task take() throws InterruptedException {
        while (true) {
            Optional<Task> next = poll();
            if (next.isPresent()) {
                // This worker may have been the one that was keeping time for the others.
                if (nextDue().isPresent()) {
                    notify();
                }
                return next.get();
            }
            wait(nextDue()
                    .map(due ->
                            Math.max(1, Duration.between(clock.instant(), due).toMillis() + 1))
                    .orElse(0L));
        }
    }

    /** Gives the next task if one is ready, and never waits. */
    synchronized Optional<Task> poll() {
        Instant now = clock.instant();
        for (String name : timers.takeDue(now, Integer.MAX_VALUE)) {
            if (backingOff.contains(name) && retries.has(name)) {
                retries.failing(name, now);
            } else {
                backingOff.remove(name);
                enqueue(name);
            }
        }
        for (Rank rank : Rank.values()) {
            if (!waiting(rank).isEmpty() && (rank != Rank.SLOW || hasWorkerForSlowNodes())) {
                return Optional.of(begin(waiting(rank).getFirst(), rank == Rank.SLOW, false));
            }
        }
        // A Node that is being worked on just now goes back in line when that pass ends.
        return (hasWorkerForSlowNodes() ? retries.take(now) : Optional.<String>empty())
                .filter(name -> !running.contains(name))
                .map(name -> begin(name, true, true));
    }

    /** When {@link #poll} may have a task though nothing else has happened. */
    synchronized Optional<Instant> nextDue() {
        Optional<Instant> retry = hasWorkerForSlowNodes() ? retries.nextTurn() : Optional.empty();
        return Stream.concat(timers.earliest().stream(), retry.stream()).min(Comparator.naturalOrder());
    }

    private Task begin(String name, boolean isSlow, boolean isRetry) {
        ready.values().forEach(names -> names.remove(name));
        backingOff.remove(name);
        timers.remove(name);
        running.add(name);
        if (isSlow) {
            runningSlow.add(name);
        }
        publishDepth();
        return new Task(name, isRetry, isRetry || retries.hasFewFailingNodes());
    }

    synchronized void done(Task task, Result result, boolean wasSlow) {
        String name = task.name();
        Instant now = clock.instant();
        running.remove(name);
        runningSlow.remove(name);
        slow.remove(name);
        if (wasSlow || result.next() instanceof NextPass.AfterPause) {
            slow.add(name);
        }
        account(task, result, now);
        boolean changed = changedWhileRunning.remove(name);
        switch (result.next()) {
            case NextPass.AtOnce _ -> enqueue(name);
            case NextPass.AfterPause after -> {
                backingOff.add(name);
                timers.put(name, now.plus(after.pause()));
            }
            case NextPass.OnChange _ when changed -> enqueue(name);
            case NextPass.OnChange idle -> idle.atTheLatest().ifPresent(time -> timers.put(name, time));
        }
    }

    /** A Node's first failure is free, since it has to be found out. Every request after that draws on the budget. */
    private void account(Task task, Result result, Instant now) {
        String name = task.name();
        if (result.isFailing()) {
            if (retries.has(name)) {
                retries.spend(Math.max(0, result.requests() - (task.isRetry() ? 1 : 0)), now);
            }
            if (result.next() instanceof NextPass.AfterPause) {
                retries.setAside(name);
            } else {
                retries.failing(name, result.retryAt().orElse(now));
            }
        } else if (result.wrote() || !(result.next() instanceof NextPass.AtOnce)) {
            retries.recovered(name, result.wrote());
        }
    }

    /** Whether no Node is being worked on or is about to be. */
    synchronized boolean isIdle() {
        return running.isEmpty()
                && backingOff.isEmpty()
                && ready.values().stream().allMatch(Set::isEmpty);
    }

    /** The Nodes that wait for a worker, slow ones aside. */
    synchronized List<String> queued() {
        return Stream.concat(waiting(Rank.NEW).stream(), waiting(Rank.ORDINARY).stream())
                .toList();
    }

    private boolean hasWorkerForSlowNodes() {
        return runningSlow.size() < maxSlow;
    }

    private SequencedSet<String> waiting(Rank rank) {
        return requireNonNull(ready.get(rank));
    }

    private void publishDepth() {
        depth.accept(waiting(Rank.NEW).size() + waiting(Rank.ORDINARY).size());
    }
}
