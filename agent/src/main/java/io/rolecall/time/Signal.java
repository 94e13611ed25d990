package io.rolecall.time;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes one waiting thread. Any number of calls to {@link #raise} before it looks count as one. */
public final class Signal {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final Semaphore raised = new Semaphore(0);

    public void raise() {
        raised.release();
    }

    /** Returns when the signal is raised. */
    public void await() throws InterruptedException {
        raised.acquire();
        raised.drainPermits();
    }

    /** Returns when the signal is raised or the time is up. */
    public void await(Duration limit) throws InterruptedException {
        if (raised.tryAcquire(limit.toMillis() + 1, TimeUnit.MILLISECONDS)) {
            raised.drainPermits();
        }
    }

    /** Returns when the signal is raised or the time has come, which may be any instant at all. A long wait ends early. */
    public void awaitUntil(Instant time, InstantSource clock) throws InterruptedException {
        Instant now = clock.instant();
        await(
                time.isAfter(now.plus(LONGEST_WAIT))
                        ? LONGEST_WAIT
                        : time.isAfter(now) ? Duration.between(now, time) : Duration.ZERO);
    }
}
