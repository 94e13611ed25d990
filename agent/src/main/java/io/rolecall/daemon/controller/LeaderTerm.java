package io.rolecall.daemon.controller;

import io.rolecall.daemon.observe.ApiserverBackoff;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.watch.WatchedNodes;
import io.rolecall.logging.LogSetup;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * The threads that do a controller's {@link FleetWork} for as long as it leads. Nothing is carried over to the next term, since another
 * leader may have changed anything in between.
 */
final class LeaderTerm {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderTerm.class);

    /** A pass that takes longer than this has been waiting for something that other Nodes need not wait for. */
    private static final Duration SLOW_PASS = Duration.ofSeconds(2);

    private static final WorkQueue.Result AFTER_BUG =
            WorkQueue.Result.of(new NextPass.AfterPause(ApiserverBackoff.DELAYS.cap()));

    private final WatchedNodes fleet;
    private final BooleanSupplier mayWork;
    private final Health health;
    private final FleetWork work;
    private final FleetPoller poller;
    private final List<BackgroundLoop> workers;

    /** Once {@code mayWork} is false, it must stay so. */
    LeaderTerm(FleetWork.Parts parts, WatchedNodes fleet, BooleanSupplier mayWork) {
        this.fleet = fleet;
        this.mayWork = mayWork;
        health = parts.instruments().health();
        work = new FleetWork(parts);
        poller = new FleetPoller(work, parts.instruments());
        workers = Stream.generate(() -> parts.instruments().loop("reconcile", this::makeOnePass))
                .limit(parts.workers())
                .toList();
    }

    FleetWork work() {
        return work;
    }

    void start() {
        fleet.setListener(work.queue()::add);
        work.begin(fleet.all());
        poller.start();
        workers.forEach(BackgroundLoop::start);
    }

    void stop() {
        fleet.setListener(_ -> {});
        BackgroundLoop.stopAll(workers);
        poller.stop();
        work.end();
    }

    private void makeOnePass() throws InterruptedException {
        WorkQueue.Task task = work.queue().take();
        if (!mayWork.getAsBoolean()) {
            throw new InterruptedException();
        }
        long began = System.nanoTime();
        WorkQueue.Result result = AFTER_BUG;
        health.progress();
        try (MDC.MDCCloseable _ = MDC.putCloseable(LogSetup.NODE, task.name())) {
            result = work.pass(task);
        } catch (RuntimeException e) {
            // The loop would rest after this, and a few such Nodes would then keep every worker from the others.
            LOG.error("unexpected failure on Node {}, which is a bug; carrying on", task.name(), e);
        } finally {
            health.resting();
            work.queue().done(task, result, System.nanoTime() - began > SLOW_PASS.toNanos());
        }
    }
}
