package io.rolecall.cloud;

import io.rolecall.time.Backoff;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Says when a cloud is asked again: by an agent about its own machine, by the controller about a batch of machines, and by a command. All
 * the nodes of an account share one API rate limit, so an agent's intervals are long and spread out.
 */
public record ReadPolicy(RandomGenerator random) {
    /** Tags are often added just after launch, so a machine this young is read more often. */
    private static final Duration YOUNG = Duration.ofMinutes(10);

    private static final Duration YOUNG_METADATA = Duration.ofSeconds(20);
    private static final Duration YOUNG_API = Duration.ofMinutes(2);
    private static final Duration WARMING_METADATA = Duration.ofSeconds(5);
    private static final Duration WARMING_BATCH = Duration.ofSeconds(10);
    private static final double JITTER = 0.25;

    /** After this many failures, which take some minutes, the cause is an outage and not a busy launch, so the waits grow. */
    private static final int FAILURES_BEFORE_OUTAGE = 16;

    private static final Backoff FIRST_METADATA = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(15));
    private static final Backoff FIRST_API = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(40));
    private static final Backoff FIRST_BATCH = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));
    private static final Backoff TOO_EARLY = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(20));
    private static final Backoff API_OUTAGE = new Backoff(Duration.ofMinutes(1), Duration.ofMinutes(5));
    private static final Backoff BATCH_OUTAGE = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(2));

    /** A gated node takes no pods, so whatever the failure, its agent asks again within this time. */
    private static final Duration LONGEST_WHILE_GATED = Duration.ofMinutes(2);

    private static final int COMMAND_ATTEMPTS = 4;
    private static final Backoff COMMAND = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(5));

    /** Somebody is waiting for a command, so a longer {@code Retry-After} counts as a failure. */
    private static final Duration LONGEST_COMMAND_PAUSE = Duration.ofSeconds(60);

    /** The wait after an answer. {@code refresh} is the interval that the rules file gives for this route. */
    public Duration afterSuccess(Route route, Duration refresh, Duration machineAge) {
        Duration whileYoung = route == Route.API || route == Route.BATCH ? YOUNG_API : YOUNG_METADATA;
        return spreadOut(route, machineAge.compareTo(YOUNG) < 0 ? Durations.min(refresh, whileYoung) : refresh);
    }

    /** The wait while the machine is in a warm pool. */
    public Duration whileWarming(Route route, Duration refresh) {
        return spreadOut(route, Durations.min(refresh, route == Route.BATCH ? WARMING_BATCH : WARMING_METADATA));
    }

    /** The machines of a batch stay in step, so that they go on sharing their calls. */
    private Duration spreadOut(Route route, Duration interval) {
        return route == Route.BATCH ? interval : Durations.jitter(interval, JITTER, random);
    }

    /** An agent that has never had an answer is still gated, so it retries sooner than one that can use its last good answer. */
    public Duration afterAgentFailure(CloudSettings settings, CloudException failure, int failures, boolean hasAnswer) {
        Duration interval = settings.refresh(failure.route());
        Duration minute = Duration.ofMinutes(1);
        Duration delay;
        if (failure.kind() == CloudException.Kind.TOO_EARLY) {
            delay = TOO_EARLY.delay(failures, random);
        } else if (failure.kind() == CloudException.Kind.REFUSED) {
            Duration first = Durations.max(Durations.min(interval, minute), Duration.ofSeconds(5));
            Duration cap =
                    failure.route() == Route.METADATA ? minute : Durations.max(settings.apiRefresh(), API_OUTAGE.cap());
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
                    : API_OUTAGE.delay(failures - FAILURES_BEFORE_OUTAGE, random);
        }
        // The delay is added to Retry-After, so that nodes that were told the same time do not all come back together.
        return failure.retryAfter().plus(delay);
    }

    /** The longest wait after this failure on a gated node. It stays near the limit, to spare the cloud's rate limit. */
    public Duration afterAgentFailureWhileGated(CloudException failure) {
        return failure.retryAfter().plusMillis((long) (LONGEST_WHILE_GATED.toMillis() * random.nextDouble(0.75, 1)));
    }

    /** A new instance shows within seconds, and its Node is waiting, so the controller retries soon unless the cause is a lasting one. */
    public Duration afterControllerFailure(Duration refresh, FailureStreak failures) {
        boolean isLasting =
                failures.reported().kind() == CloudException.Kind.REFUSED || failures.count() > FAILURES_BEFORE_OUTAGE;
        Duration delay = (isLasting ? BATCH_OUTAGE : FIRST_BATCH).delay(failures.count(), random);
        return Durations.min(delay, Durations.max(refresh, FIRST_BATCH.first()));
    }

    /** The wait before a command's next attempt, on top of any {@code Retry-After}. It is empty once the attempts are used up. */
    public Optional<Duration> afterCommandFailure(int attempts) {
        return attempts < COMMAND_ATTEMPTS ? Optional.of(COMMAND.delay(attempts, random)) : Optional.empty();
    }

    /** Whether a retry within the few seconds that a command has could be of any use. */
    public static boolean isWorthACommandsRetry(CloudException failure) {
        return !failure.lacksCredentials()
                && failure.kind() != CloudException.Kind.REFUSED
                && failure.kind() != CloudException.Kind.TOO_EARLY
                && failure.retryAfter().compareTo(LONGEST_COMMAND_PAUSE) <= 0;
    }
}
