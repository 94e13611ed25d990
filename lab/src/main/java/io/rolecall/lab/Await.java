package io.rolecall.lab;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits on a condition. The limit is generous: it ends a failed wait, and measures nothing. */
public final class Await {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(40);
    private static final ScopedValue<String> POLLING = ScopedValue.newInstance();

    private Await() {}

    /** A program that was started at every poll would take the two cores from whatever the test is waiting for. */
    static void refuseInsideACondition(List<String> command) {
        if (POLLING.isBound()) {
            throw new IllegalStateException("the wait until " + POLLING.get() + " starts " + command
                    + " at each poll; wait on what that program reads, and then run it once");
        }
    }

    public static void until(String what, BooleanSupplier condition) {
        until(what, LIMIT, condition, () -> "");
    }

    /** {@code evidence} is added to the failure's message. */
    public static void until(String what, BooleanSupplier condition, Supplier<String> evidence) {
        until(what, LIMIT, condition, evidence);
    }

    public static void until(String what, Duration limit, BooleanSupplier condition, Supplier<String> evidence) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!ScopedValue.where(POLLING, what).call(condition::getAsBoolean)) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(
                        "gave up after " + limit.toSeconds() + " s waiting until " + what + "\n" + evidence.get());
            }
            Unchecked.run(() -> Thread.sleep(POLL));
        }
    }
}
