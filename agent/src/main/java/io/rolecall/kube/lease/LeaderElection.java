package io.rolecall.kube.lease;

import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.time.Clocks;
import io.rolecall.time.Signal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * fabric8's leader election, with a deadline of our own. fabric8 gives up the lead only once its requests have returned, which can
 * be long after a standby has taken over.
 */
public final class LeaderElection {
    /** fabric8 lengthens each wait by up to 1.2 times, so a standby looks at the Lease at least every 2.2 s. */
    private static final Duration RETRY_PERIOD = Duration.ofSeconds(1);

    /** With a look before it and one after it, this lets a standby take over within 17 s of a leader's death. */
    private static final Duration LEASE_DURATION = Duration.ofSeconds(12);

    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(8);

    /** How long a leader that is stopping waits for the apiserver to take the Lease back. */
    private static final Duration RESIGNING_TIME_LIMIT = Duration.ofMillis(1500);

    /** Told of the election's course, on its threads. */
    public interface Observer {
        void startedLeading();

        /** This may also be called when it was not leading. */
        void stoppedLeading();

        /** Null or empty when the Lease has been given up. */
        void leaderIs(@Nullable String identity);

        /** A request about the Lease has shown that this process can take part. */
        void reached();

        void failed(ApiException failure);

        /** What to publish with the next renewal of the Lease. It must not block. */
        LeaderReport report();
    }

    private final Function<LeaseDeadline, Lock> locks;
    private final ApiServer api;
    private final InstantSource clock;
    private final Observer observer;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("election").daemon().factory());
    private @Nullable CompletableFuture<?> running;
    private boolean resigned;
    private volatile LeaseDeadline deadline;

    public LeaderElection(
            ApiServer api, String namespace, String installation, String identity, Clocks clocks, Observer observer) {
        this.api = api;
        this.observer = observer;
        locks = term -> new ReportingLeaseLock(
                api, ControllerLease.metadataFor(namespace, installation), identity, clocks, observer, term);
        clock = clocks.steady();
        deadline = new LeaseDeadline(clock, RENEW_DEADLINE, () -> {});
    }

    /** Waits for the Lease, holds it, and returns once it is lost. fabric8's elector can be used only once. */
    public void standForOneTerm() throws InterruptedException {
        Signal news = new Signal();
        deadline = new LeaseDeadline(clock, RENEW_DEADLINE, news::raise);
        AtomicBoolean over = new AtomicBoolean();
        Runnable end = () -> {
            over.set(true);
            news.raise();
        };
        // fabric8 announces the lead as soon as the Lease names this process, even if it cannot be renewed.
        // So a term starts with the first renewal instead.
        LeaderCallbacks callbacks = new LeaderCallbacks(() -> {}, end, observer::leaderIs);
        CompletableFuture<?> election = start(new LeaderElectionConfig(
                locks.apply(deadline), LEASE_DURATION, RENEW_DEADLINE, RETRY_PERIOD, callbacks, true, "rolecall"));
        CompletableFuture<?> _ = election.whenComplete((_, _) -> end.run());
        try {
            news.await();
            if (!over.get() && deadline.isRunning()) {
                // On this thread, a failure gives up the Lease and reaches the caller. fabric8's would swallow it.
                observer.startedLeading();
            }
            while (!over.get() && deadline.isRunning()) {
                news.awaitUntil(deadline.time(), clock);
            }
        } finally {
            observer.stoppedLeading();
            election.cancel(true);
        }
    }

    /** Whether no standby can have taken over yet. After the whole process has been frozen, this knows before the observer does. */
    public boolean mayWork() {
        return deadline.isRunning();
    }

    private synchronized CompletableFuture<?> start(LeaderElectionConfig config) throws InterruptedException {
        if (resigned) {
            throw new InterruptedException();
        }
        running = new LeaderElector(api.client(), config, threads).start();
        return running;
    }

    /** Gives up the Lease if it is held, so that a standby need not wait for it to expire. */
    public synchronized void resign() {
        resigned = true;
        CompletableFuture<?> election = running;
        if (election != null) {
            CompletableFuture.supplyAsync(() -> election.cancel(true), threads)
                    .completeOnTimeout(false, RESIGNING_TIME_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }
}
