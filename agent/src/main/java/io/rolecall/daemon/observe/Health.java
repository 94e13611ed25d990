package io.rolecall.daemon.observe;

import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the probes report. Safe for use by several threads. */
public final class Health {
    /** A loop that has not thrown for this long is at work on a long step, such as a watch, and so has recovered. */
    private static final Duration RECOVERED_AFTER = Duration.ofSeconds(30);

    /** An unbroken run of steps that threw. */
    private record Failing(Instant first, Instant last) {}

    private final Duration stuckAfter;
    private final Metrics metrics;
    private final InstantSource clock;
    private final Map<String, Failing> failingLoops = new ConcurrentHashMap<>();
    private volatile boolean ready;
    private volatile String reason = "starting";
    private volatile Optional<String> unwritable = Optional.empty();
    private volatile Optional<String> unreadable = Optional.empty();
    private final Map<Thread, Instant> workingSince = new ConcurrentHashMap<>();

    public Health(Duration stuckAfter, Metrics metrics, Clocks clocks) {
        this.stuckAfter = stuckAfter;
        this.metrics = metrics;
        this.clock = clocks.steady();
    }

    public void ready() {
        ready = true;
        metrics.set(Metric.READY, 1);
    }

    public void notReady(String why) {
        reason = why;
    }

    /** Notes a problem that the agent cannot record on its Node, or that there is none. */
    public void unwritable(Optional<String> why) {
        unwritable = why;
    }

    /** Notes why the agent may not read its Node, or that it may. */
    public void unreadable(Optional<String> why) {
        unreadable = why;
    }

    /**
     * Why the process is not ready. Once it has been ready, a problem no longer changes that if it can be recorded on the Node. One
     * that cannot does, since the pod's readiness is then the only way for {@code status} to learn of it.
     */
    public Optional<String> unready() {
        return ready ? unwritable.or(() -> unreadable) : Optional.of(reason);
    }

    /** Notes that this reconciling thread has begun a pass or a request, which should end well within the time limit. */
    public void progress() {
        workingSince.put(Thread.currentThread(), clock.instant());
    }

    /** Notes that this reconciling thread is waiting on purpose, which may take any time. */
    public void resting() {
        workingSince.remove(Thread.currentThread());
    }

    void stepThrew(String loop) {
        Instant now = clock.instant();
        failingLoops.merge(loop, new Failing(now, now), (earlier, _) -> new Failing(earlier.first(), now));
    }

    void stepCompleted(String loop) {
        failingLoops.remove(loop);
    }

    /** Why the agent should be restarted, if it should. */
    public Optional<String> stuck() {
        Instant now = clock.instant();
        if (workingSince.values().stream().anyMatch(since -> now.isAfter(since.plus(stuckAfter)))) {
            return Optional.of("the loop has made no progress for " + stuckAfter.toSeconds() + " s");
        }
        for (Map.Entry<String, Failing> loop : failingLoops.entrySet()) {
            Failing run = loop.getValue();
            if (run.last().isAfter(run.first().plus(stuckAfter))
                    && now.isBefore(run.last().plus(RECOVERED_AFTER))) {
                return Optional.of("every pass of the " + loop.getKey() + " loop has failed for "
                        + stuckAfter.toSeconds() + " s, which is a bug; the log has the cause");
            }
        }
        return Optional.empty();
    }
}
