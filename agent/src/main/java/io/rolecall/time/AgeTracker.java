package io.rolecall.time;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells the age of something, such as a Node, from a timestamp that another machine gave it. The age keeps growing even
 * if this machine's wall clock is behind or steps back. For one thread only.
 */
public final class AgeTracker {
    private final Clocks clocks;
    private Instant tracked = Instant.MIN;

    /** When the tracked timestamp was first seen, on the steady clock. The thing is at least as old as that. */
    private Instant firstSeen = Instant.MIN;

    public AgeTracker(Clocks clocks) {
        this.clocks = clocks;
    }

    /** The time since the timestamp. A different timestamp from the last one starts the tracking afresh. */
    public Duration since(Instant timestamp) {
        Instant now = clocks.steady().instant();
        if (!timestamp.equals(tracked)) {
            tracked = timestamp;
            firstSeen = now;
        }
        // No earlier reading of the wall clock is kept, since a step usually means that it was wrong before.
        return Durations.max(Duration.between(timestamp, clocks.wall().instant()), Duration.between(firstSeen, now));
    }
}
