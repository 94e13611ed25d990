package io.rolecall.daemon.watch;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.daemon.observe.ApiserverBackoff;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.kube.client.ApiException;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides how long each watch runs and how long to wait before the next, and notices when watches are of no use. For one thread only. */
final class WatchPacer {
    private static final Logger LOG = LoggerFactory.getLogger(WatchPacer.class);

    /** A watch that ends sooner than this was cut short, and the next one backs off. */
    private static final Duration HEALTHY_WATCH = Duration.ofSeconds(10);

    /** The apiserver sends a bookmark about once a minute, so a watch that runs for this long and brings nothing may be dead. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(3);

    private static final int ROUNDS_BEFORE_FAILING = 3;

    /** Where lists stand in for watches, the pause is at least this many times as long as a list takes. */
    private static final int REST_AFTER_LIST = 10;

    private static final Problem FAILING = new Problem(
            Subject.Part.WATCH,
            "the watches of the Nodes keep failing or ending at once, so changes are seen late or not at all; check the apiserver, and any proxy in front of it");

    private final Duration resync;
    private final Instruments instruments;
    private final ApiserverBackoff backoff;
    private int shortWatches;
    private int uselessRounds;
    private volatile boolean failing;

    // These are about the present round.
    private Duration life = Duration.ZERO;
    private Instant began = Instant.EPOCH;
    private Duration listTook = Duration.ZERO;
    private @Nullable Instant watchBegan;
    private @Nullable ApiException failure;
    private boolean heard;

    /** Whether the last watch may have been dead, since it brought nothing. */
    private boolean watchMayBeDead;

    WatchPacer(String activity, Duration resync, Instruments instruments) {
        this.resync = resync;
        this.instruments = instruments;
        backoff = instruments.backoff(activity);
    }

    /** Starts a round, and gives the time for which its watch should run. */
    Duration begin() {
        life = Duration.ofMillis(
                (long) (resync.toMillis() * instruments.random().nextDouble(1, 1.2)));
        began = now();
        listTook = Duration.ZERO;
        watchBegan = null;
        failure = null;
        heard = false;
        return life;
    }

    /** Whether to list the Nodes though a watch could resume, since the watches are not to be trusted. */
    boolean needsList() {
        return watchMayBeDead;
    }

    void listed() {
        listTook = Duration.between(began, now());
        backoff.succeeded();
    }

    void watching() {
        watchBegan = now();
    }

    /** The watch has brought an event or a bookmark. */
    void heard() {
        heard = true;
        backoff.succeeded();
        countUseless(0);
    }

    void failed(ApiException cause) {
        failure = cause;
    }

    /** Ends the round, and gives the wait that it calls for. */
    Duration end() {
        Duration ran = watchBegan == null ? Duration.ZERO : Duration.between(watchBegan, now());
        boolean isShort = ran.compareTo(Durations.min(HEALTHY_WATCH, life.dividedBy(2))) < 0;
        // A watch whose version has been compacted away (410), or that a load balancer has cut, is routine.
        boolean isError = failure != null && !(watchBegan != null && (failure.status() == 410 || failure.wasCut()));
        Duration pause = failure != null && isError ? backoff.failed(failure) : Duration.ZERO;
        if (!isError && !isShort) {
            backoff.succeeded();
        }
        countUseless(!heard && (isError || isShort) ? uselessRounds + 1 : 0);
        watchMayBeDead = !heard && !isError && (failing || ran.compareTo(LONGEST_SILENCE) > 0);
        shortWatches = watchBegan != null && isShort ? shortWatches + 1 : 0;
        if (shortWatches > 0) {
            pause = Durations.max(pause, ApiserverBackoff.DELAYS.delay(shortWatches, instruments.random()));
        }
        return failing ? Durations.max(pause, Durations.min(listTook.multipliedBy(REST_AFTER_LIST), resync)) : pause;
    }

    /** This may be called on any thread. */
    Optional<Problem> problem() {
        return failing ? Optional.of(FAILING) : Optional.empty();
    }

    private void countUseless(int rounds) {
        uselessRounds = rounds;
        if (failing != (rounds >= ROUNDS_BEFORE_FAILING)) {
            failing = !failing;
            instruments.metrics().set(Metric.WATCH_FAILING, failing ? 1 : 0);
            // An outright failure is in the log already.
            if (failing && (failure == null || failure.wasCut())) {
                LOG.warn("{}; listing them instead", FAILING.message());
            }
        }
    }

    private Instant now() {
        return instruments.clocks().steady().instant();
    }
}
