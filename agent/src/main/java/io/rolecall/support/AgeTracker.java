package io.rolecall.support;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells the age of something, such as a Node, from a timestamp that another machine gave it. The age keeps growing even
 * if this machine's wall clock is behind or steps back. For one thread only.
 */
public final class AgeTracker {
    private final Clocks clocks;
    private Instant birth = Instant.MIN;

    /** The moment of the birth on the steady clock, at the latest. */
    private Instant steadyBirth = Instant.MAX;

    public AgeTracker(Clocks clocks) {
        this.clocks = clocks;
    }

    /** The time since the timestamp. A different timestamp from the last one starts the tracking afresh. */
    public Duration since(Instant timestamp) {
        Instant now = clocks.steady().instant();
        Duration byWall = Duration.between(timestamp, clocks.wall().instant());
        Instant estimate = now.minus(Durations.max(byWall, Duration.ZERO));
        if (!timestamp.equals(birth) || estimate.isBefore(steadyBirth)) {
            birth = timestamp;
            steadyBirth = estimate;
        }
        return Duration.between(steadyBirth, now);
    }
}
