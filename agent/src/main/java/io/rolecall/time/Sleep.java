package io.rolecall.time;

import java.time.Duration;

/** A pause for code that has to give up when it is interrupted, but cannot throw. */
public final class Sleep {
    private Sleep() {}

    /** Tells whether the whole pause went by. If not, the thread stays interrupted. */
    public static boolean completes(Duration pause) {
        try {
            Thread.sleep(pause);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
