package io.rolecall.daemon.observe;

import io.rolecall.time.Clocks;
import jakarta.inject.Singleton;
import java.util.random.RandomGenerator;

/** What nearly every part of a running process needs: where to report, and where to get the time and jitter. */
@Singleton
public record Instruments(Health health, Metrics metrics, Clocks clocks, RandomGenerator random) {

    public BackgroundLoop loop(String name, BackgroundLoop.Step step) {
        return new BackgroundLoop(name, health, step);
    }

    public ApiserverBackoff backoff(String activity) {
        return new ApiserverBackoff(activity, random, metrics);
    }
}
