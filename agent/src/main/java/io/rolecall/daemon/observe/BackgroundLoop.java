package io.rolecall.daemon.observe;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A background thread that repeats one step until it is stopped. A bug in a step is logged, and the next one runs. If
 * every step fails, so does {@code /healthz}.
 */
public final class BackgroundLoop {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundLoop.class);
    private static final Duration AFTER_BUG = Duration.ofSeconds(5);

    /** Long enough for any wait that can be interrupted. A thread in one that cannot, such as DNS, is left behind. */
    private static final Duration STOP_WAIT = Duration.ofMillis(200);

    public interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;

    public BackgroundLoop(String name, Health health, Step step) {
        thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> {
            try {
                repeat(name, health, step, () -> true);
            } catch (InterruptedException e) {
                LOG.debug("{} stopped", name);
            }
        });
    }

    public static void repeat(String name, Health health, Step step, BooleanSupplier more) throws InterruptedException {
        while (more.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                step.run();
                health.stepCompleted(name);
            } catch (RuntimeException e) {
                health.stepThrew(name);
                LOG.error("unexpected failure, which is a bug; carrying on", e);
                Thread.sleep(AFTER_BUG);
            }
        }
    }

    public void start() {
        thread.start();
    }

    /** All are interrupted before any is waited for, so that none goes on working meanwhile. */
    public static void stopAll(List<BackgroundLoop> loops) {
        loops.forEach(loop -> loop.thread.interrupt());
        loops.forEach(BackgroundLoop::stop);
    }

    /** Waits a moment for the thread to end, so that a crash on its way out still decides the exit code. */
    public void stop() {
        thread.interrupt();
        try {
            thread.join(STOP_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
