package io.rolecall.time;

import java.time.Instant;
import java.time.InstantSource;

/**
 * The two clocks. The wall clock can step in either direction, most often at boot, so no interval is measured on it.
 *
 * @param wall for timestamps that others read or wrote
 * @param steady for intervals. It never steps, and its readings mean nothing outside this process.
 */
public record Clocks(InstantSource wall, InstantSource steady) {
    public static Clocks system() {
        Instant origin = InstantSource.system().instant();
        long originNanos = System.nanoTime();
        return new Clocks(InstantSource.system(), () -> origin.plusNanos(System.nanoTime() - originNanos));
    }
}
