package io.rolecall.daemon.observe;

import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.Events;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Sends Events on a thread of its own, so that they delay neither a new Node nor a repair. */
@Singleton
public final class EventQueue {
    private static final Duration WHILE_BUSY = Duration.ofMillis(100);

    /** Events matter less than patches, so after a failure they wait this much longer than a patch would. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

    /** How long a process that is ending waits for its last Events. */
    private static final Duration LAST_CHANCE = Duration.ofSeconds(1);

    /**
     * How Events give way to other work.
     *
     * @param capacity the most that may wait. Beyond it the oldest are dropped.
     * @param busy whether there are patches to send, which go first
     */
    public record Pacing(int capacity, BooleanSupplier busy) {}

    private final Events events;
    private final Pacing pacing;
    private final ApiserverBackoff backoff;
    private final BackgroundLoop loop;
    private final Deque<Events.Draft> waiting = new ArrayDeque<>();
    private final Map<EventReason, EventSummary> summaries = new EnumMap<>(EventReason.class);
    private final InstantSource clock;
    private boolean started;
    private boolean failing;

    EventQueue(Events events, Pacing pacing, Instruments instruments) {
        this.events = events;
        this.pacing = pacing;
        clock = instruments.clocks().steady();
        backoff = instruments.backoff("send Events");
        loop = instruments.loop("events", this::sendNext);
    }

    /** The thread starts with the first Event, so an agent that restarts on a node that is right never has it. */
    public synchronized void add(Events.Draft draft) {
        if (waiting.size() >= pacing.capacity()) {
            waiting.removeFirst();
        }
        waiting.addLast(draft);
        notifyAll();
        if (!started) {
            started = true;
            loop.start();
        }
    }

    public synchronized void addOrSumUp(Events.Draft draft) {
        if (summaries.computeIfAbsent(draft.reason(), _ -> new EventSummary()).absorbs(draft, clock.instant())) {
            notifyAll();
        } else {
            add(draft);
        }
    }

    @PreDestroy
    void stop() {
        try {
            awaitSent();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        loop.stop();
    }

    private synchronized void awaitSent() throws InterruptedException {
        long deadline = System.nanoTime() + LAST_CHANCE.toNanos();
        while (!waiting.isEmpty() && !failing && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    private void sendNext() throws InterruptedException {
        Events.Draft draft = awaitFirst();
        if (pacing.busy().getAsBoolean()) {
            Thread.sleep(WHILE_BUSY);
            return;
        }
        try {
            events.send(draft);
            backoff.succeeded();
            finished(draft, true, false);
        } catch (ApiException e) {
            // An Event that is refused would be refused again, and must not hold up those behind it.
            finished(draft, List.of(400, 403, 404, 422).contains(e.status()), true);
            Thread.sleep(backoff.failed(e).plus(AFTER_FAILURE));
        }
    }

    private synchronized Events.Draft awaitFirst() throws InterruptedException {
        while (true) {
            Instant now = clock.instant();
            for (EventSummary summary : summaries.values()) {
                if (summary.due().filter(due -> !due.isAfter(now)).isPresent()) {
                    waiting.addFirst(summary.take());
                }
            }
            if (!waiting.isEmpty()) {
                return waiting.getFirst();
            }
            wait(summaries.values().stream()
                    .flatMap(summary -> summary.due().stream())
                    .mapToLong(due -> Duration.between(now, due).toMillis() + 1)
                    .min()
                    .orElse(0));
        }
    }

    private synchronized void finished(Events.Draft draft, boolean forGood, boolean failed) {
        if (forGood) {
            waiting.removeFirstOccurrence(draft);
        }
        failing = failed;
        notifyAll();
    }
}
