package io.rolecall.daemon;

import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.support.Backoff;
import io.rolecall.support.Clocks;
import io.rolecall.support.Durations;
import io.rolecall.support.Signal;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Runs the {@link Reconciler} whenever it is woken, and paces it when the apiserver is in trouble. */
@Singleton
final class Loop {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    /** A pass or two settles a node. More in a row mean a race, which is better lost slowly. */
    private static final int FREE_PASSES = 5;

    private static final Backoff RACING = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(2));

    private final AgentOptions options;
    private final Reconciler reconciler;
    private final NodeWatch watch;
    private final Signal wake;
    private final Health health;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final Retry retry;
    private boolean stale;
    private int busyPasses;

    Loop(
            AgentOptions options,
            Reconciler reconciler,
            NodeWatch watch,
            Signal wake,
            Health health,
            Clocks clocks,
            RandomGenerator random,
            Metrics metrics) {
        this.options = options;
        this.reconciler = reconciler;
        this.watch = watch;
        this.wake = wake;
        this.health = health;
        this.clock = clocks.steady();
        this.random = random;
        retry = new Retry("patch Node " + options.nodeName(), random, metrics);
    }

    void run() throws InterruptedException {
        Worker.repeat("reconcile", health, this::step, () -> !isFinished());
    }

    private boolean isFinished() {
        return options.once() && health.unready().isEmpty();
    }

    private void step() throws InterruptedException {
        health.progress();
        try {
            if (stale) {
                watch.reread();
                stale = false;
            }
            Optional<NodeDocument> node = watch.current();
            Reconciler.Result result = node.isPresent()
                    ? reconciler.reconcile(node.get(), clock.instant())
                    : new Reconciler.Result.Idle(Optional.empty());
            retry.succeeded();
            stale = result instanceof Reconciler.Result.Stale;
            if (result instanceof Reconciler.Result.Idle idle) {
                busyPasses = 0;
                health.resting();
                if (!isFinished()) {
                    wake.await(idle.until()
                            .map(time -> Durations.min(Duration.between(clock.instant(), time), LONGEST_WAIT))
                            .orElse(LONGEST_WAIT));
                }
            } else if (++busyPasses > FREE_PASSES) {
                pause(RACING.delay(busyPasses - FREE_PASSES, random));
            }
        } catch (ApiException e) {
            // The write may have landed and only its reply been lost.
            stale = true;
            health.notYet(e.reason());
            pause(retry.failed(e));
        }
    }

    private void pause(Duration delay) throws InterruptedException {
        health.resting();
        Thread.sleep(delay);
    }
}
