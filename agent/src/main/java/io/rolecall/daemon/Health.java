package io.rolecall.daemon;

import io.rolecall.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the probes report. Safe for use by several threads. */
final class Health {
    /** A loop that has not thrown for this long is at work on a long step, such as a watch, and so has recovered. */
    private static final Duration RECOVERED_AFTER = Duration.ofSeconds(30);

    /** An unbroken run of steps that threw. */
    private record Failing(Instant first, Instant last) {}

    private final Duration stuckAfter;
    private final Metrics metrics;
    private final InstantSource clock;
    private final Map<String, Failing> failingLoops = new ConcurrentHashMap<>();
    private volatile boolean right;
    private volatile String reason = "starting";
    private volatile @Nullable Instant workingSince;

    Health(AgentOptions options, Metrics metrics, Clocks clocks) {
        this.stuckAfter = options.stuckAfter();
        this.metrics = metrics;
        this.clock = clocks.steady();
    }

    void right() {
        right = true;
        metrics.set(Metric.READY, 1);
    }

    void notYet(String why) {
        reason = why;
    }

    /** Why the node has not yet been made right. Once it has, this stays empty. */
    Optional<String> unready() {
        return right ? Optional.empty() : Optional.of(reason);
    }

    /** The loop has begun a piece of work, each of which has a time limit. */
    void progress() {
        workingSince = clock.instant();
    }

    /** The loop is waiting on purpose. */
    void resting() {
        workingSince = null;
    }

    void stepThrew(String loop) {
        Instant now = clock.instant();
        failingLoops.merge(loop, new Failing(now, now), (earlier, _) -> new Failing(earlier.first(), now));
    }

    void stepCompleted(String loop) {
        failingLoops.remove(loop);
    }

    /** Why the agent should be restarted, if it should. */
    Optional<String> stuck() {
        Instant now = clock.instant();
        Instant since = workingSince;
        if (since != null && now.isAfter(since.plus(stuckAfter))) {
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
