package io.rolecall.lab.cloud;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** One of a cloud's documented limits, as a token bucket for each resource that it applies to. It shares no code with the product's pacing. */
final class RateLimit {
    private record Bucket(double tokens, Instant at) {}

    private final int burst;
    private final double perMillisecond;
    private final InstantSource clock;
    private final Map<String, Bucket> buckets = new HashMap<>();

    RateLimit(int burst, int perMinute) {
        this(burst, perMinute, InstantSource.system());
    }

    RateLimit(int burst, int perMinute, InstantSource clock) {
        this.clock = clock;
        this.burst = burst;
        perMillisecond = perMinute / 60e3;
    }

    boolean allows(String resource) {
        return allows(resource, 1);
    }

    synchronized boolean allows(String resource, int cost) {
        Instant now = clock.instant();
        Bucket last = buckets.getOrDefault(resource, new Bucket(burst, now));
        double tokens =
                Math.min(burst, last.tokens() + Duration.between(last.at(), now).toMillis() * perMillisecond);
        buckets.put(resource, new Bucket(tokens >= cost ? tokens - cost : tokens, now));
        return tokens >= cost;
    }
}
