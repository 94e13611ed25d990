package io.rolecall.daemon.reconcile;

import io.rolecall.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Counts how often the same value has had to be written again lately, and so decides when it may next be written. */
final class RepeatedWriteCounter {
    /** This many repairs are made at once before it counts as a fight. A person trying things out should never get here. */
    private static final int REPAIRS_BEFORE_FIGHT = 10;

    /** Once a write has stood for this long, the count starts afresh. */
    private static final Duration QUIET_PERIOD = Duration.ofMinutes(2);

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(5));

    private @Nullable String written;
    private int repeats;
    private Instant notBefore = Instant.MIN;

    /** {@code stored} is whether the apiserver's reply had the value in it. If not, trying again at once is pointless. */
    void wrote(@Nullable String value, boolean stored, Instant now, RandomGenerator random) {
        repeats = !isOver(now) && Objects.equals(value, written) ? repeats + 1 : 0;
        repeats = stored ? repeats : Math.max(repeats, REPAIRS_BEFORE_FIGHT);
        written = value;
        notBefore = isFight() ? now.plus(BACKOFF.delay(repeats - REPAIRS_BEFORE_FIGHT + 1, random)) : now;
    }

    boolean isFight() {
        return repeats >= REPAIRS_BEFORE_FIGHT;
    }

    /** Whether the next write has to wait. */
    boolean mustWait(Instant now) {
        return isFight() && now.isBefore(notBefore);
    }

    /** Whether the last write has stood for so long that it can be forgotten. */
    boolean isOver(Instant now) {
        return !now.isBefore(notBefore.plus(QUIET_PERIOD));
    }

    /** When the next write may be made or, if it may be now, when the fight ends. */
    Instant nextChange(Instant now) {
        return mustWait(now) ? notBefore : notBefore.plus(QUIET_PERIOD);
    }
}
