package io.rolecall.cloud;

import io.rolecall.support.Backoff;
import io.rolecall.support.Durations;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When to read a source again. All the nodes of an account share one API rate limit, so the intervals are long and spread out. */
public record Schedule(CloudSettings settings, RandomGenerator random) {
    /** Tags are often added just after launch, so a machine this young is read more often. */
    private static final Duration YOUNG = Duration.ofMinutes(10);

    private static final Duration YOUNG_METADATA = Duration.ofSeconds(20);
    private static final Duration YOUNG_API = Duration.ofMinutes(2);
    private static final Duration WHILE_WARMING = Duration.ofSeconds(5);
    private static final double JITTER = 0.25;

    private static final Backoff FIRST_METADATA = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(15));
    private static final Backoff FIRST_API = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(40));
    private static final Backoff TOO_EARLY = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(20));

    /** After this many failures, which take about six minutes, the cause is an outage and not a busy launch, so the waits grow. */
    private static final int FAILURES_BEFORE_OUTAGE = 16;

    private static final Backoff OUTAGE = new Backoff(Duration.ofMinutes(1), Duration.ofMinutes(5));

    /** A gated node takes no pods, so whatever the failure, it asks again within this time. */
    private static final Duration LONGEST_WHILE_GATED = Duration.ofMinutes(2);

    /** The longest wait after this failure on a gated node. It stays near the limit, to spare the cloud's rate limit. */
    Duration whileGated(CloudException failure) {
        return failure.retryAfter().plusMillis((long) (LONGEST_WHILE_GATED.toMillis() * random.nextDouble(0.75, 1)));
    }

    Duration afterSuccess(Route route, Duration age) {
        Duration interval = interval(route);
        if (age.compareTo(YOUNG) < 0) {
            interval = Durations.min(interval, route == Route.API ? YOUNG_API : YOUNG_METADATA);
        }
        return Durations.jitter(interval, JITTER, random);
    }

    Duration whileWarming() {
        return Durations.jitter(Durations.min(settings.metadataRefresh(), WHILE_WARMING), JITTER, random);
    }

    /** A node that has never had an answer is still gated, so it retries sooner than one that can use its last good answer. */
    Duration afterFailure(CloudException failure, int failures, boolean hasAnswer) {
        Duration interval = interval(failure.route());
        Duration minute = Duration.ofMinutes(1);
        Duration delay;
        if (failure.kind() == CloudException.Kind.TOO_EARLY) {
            delay = TOO_EARLY.delay(failures, random);
        } else if (failure.kind() == CloudException.Kind.REFUSED) {
            Duration first = Durations.max(Durations.min(interval, minute), Duration.ofSeconds(5));
            Duration cap =
                    failure.route() == Route.METADATA ? minute : Durations.max(settings.apiRefresh(), OUTAGE.cap());
            delay = new Backoff(first, cap).delay(failures, random);
        } else if (failure.route() != Route.API) {
            delay = new Backoff(
                            FIRST_METADATA.first(),
                            hasAnswer ? Durations.max(interval, FIRST_METADATA.cap()) : FIRST_METADATA.cap())
                    .delay(failures, random);
        } else if (hasAnswer) {
            delay = new Backoff(Durations.min(interval, minute), Durations.max(interval, minute))
                    .delay(failures, random);
        } else {
            delay = failures <= FAILURES_BEFORE_OUTAGE
                    ? FIRST_API.delay(failures, random)
                    : OUTAGE.delay(failures - FAILURES_BEFORE_OUTAGE, random);
        }
        // The delay is added to Retry-After, so that nodes that were told the same time do not all come back together.
        return failure.retryAfter().plus(delay);
    }

    private Duration interval(Route route) {
        return route == Route.API ? settings.apiRefresh() : settings.metadataRefresh();
    }
}
