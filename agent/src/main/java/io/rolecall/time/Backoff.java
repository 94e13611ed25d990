package io.rolecall.time;

import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Exponential backoff with a cap. Each delay is drawn from the upper half of its step, so that agents that failed together do not retry together. */
public record Backoff(Duration first, Duration cap) {
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(30);

    /** The delay after this many failures in a row, counting from one. */
    public Duration delay(int failures, RandomGenerator random) {
        double step = Math.min((double) cap.toMillis(), first.toMillis() * Math.pow(2, failures - 1.0));
        return Duration.ofMillis((long) (step * random.nextDouble(0.5, 1)));
    }

    /** Reads a {@code Retry-After} header given in seconds; zero if it is absent or anything else. */
    public static Duration retryAfter(@Nullable String header) {
        if (header == null || !header.strip().matches("[0-9]{1,9}")) {
            return Duration.ZERO;
        }
        return Durations.min(Duration.ofSeconds(Long.parseLong(header.strip())), LONGEST_RETRY_AFTER);
    }
}
