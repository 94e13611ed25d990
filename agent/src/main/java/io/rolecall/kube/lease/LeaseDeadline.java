package io.rolecall.kube.lease;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** How long a leader may go on working: until a deadline that each renewal of the Lease puts off. Once it is over it stays so. */
final class LeaseDeadline {
    private final InstantSource clock;
    private final Duration afterRenewal;
    private final Runnable onRenewal;
    private @Nullable Instant deadline;

    /** The clock must be the steady one. */
    LeaseDeadline(InstantSource clock, Duration afterRenewal, Runnable onRenewal) {
        this.onRenewal = onRenewal;
        this.clock = clock;
        this.afterRenewal = afterRenewal;
    }

    /** The time counts from when the renewal was sent, since a standby may have seen it at any moment after that. */
    synchronized void renewed(Instant sent) {
        if (deadline == null || isRunning()) {
            deadline = sent.plus(afterRenewal);
            onRenewal.run();
        }
    }

    synchronized boolean isRunning() {
        return clock.instant().isBefore(time());
    }

    synchronized Instant time() {
        return requireNonNullElse(deadline, Instant.MIN);
    }
}
