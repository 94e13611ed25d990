package io.rolecall.time;

import java.time.Duration;
import java.time.Instant;

/** A token bucket: so many requests at once, and then one for each interval. It may be overdrawn. For one thread at a time. */
public final class TokenBucket {
    private final Duration interval;
    private final Duration burst;
    private final Duration longestWait;

    /** When the bucket will be full again. */
    private Instant fullAt = Instant.EPOCH;

    /** {@code longestWait} is the longest wait that overdrawing it can cause. */
    public TokenBucket(int burst, Duration interval, Duration longestWait) {
        this.interval = interval;
        this.burst = interval.multipliedBy(burst - 1L);
        this.longestWait = longestWait;
    }

    public void spend(int requests, Instant now) {
        Duration used = fullAt.isAfter(now) ? Duration.between(now, fullAt) : Duration.ZERO;
        fullAt = now.plus(Durations.min(used.plus(interval.multipliedBy(requests)), burst.plus(longestWait)));
    }

    /** When it next allows a request, which may be in the past. */
    public Instant availableAt() {
        return fullAt.minus(burst);
    }

    public boolean isAvailable(Instant now) {
        return !availableAt().isAfter(now);
    }
}
