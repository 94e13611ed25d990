package io.rolecall.lab;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits on a condition. The limit is generous: it ends a failed wait, and measures nothing. */
public final class Await {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(40);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, LIMIT, condition, () -> "");
    }

    /** {@code evidence} is added to the failure's message. */
    public static void until(String what, BooleanSupplier condition, Supplier<String> evidence) {
        until(what, LIMIT, condition, evidence);
    }

    public static void until(String what, Duration limit, BooleanSupplier condition, Supplier<String> evidence) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(
                        "gave up after " + limit.toSeconds() + " s waiting until " + what + "\n" + evidence.get());
            }
            Unchecked.run(() -> Thread.sleep(POLL));
        }
    }
}
