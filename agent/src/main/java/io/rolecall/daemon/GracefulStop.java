package io.rolecall.daemon;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Turns SIGTERM into an interruption of the running command, and exits with the code that the command ends with. */
public final class GracefulStop {
    /** Stopping takes milliseconds. This is only so that a stuck process ends within the pod's grace period. */
    private static final Duration LIMIT = Duration.ofSeconds(4);

    private static final int FAILED = 1;

    /** Work that closes what it has opened when its thread is interrupted. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private GracefulStop() {}

    public static void run(Work work) {
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Thread worker = Thread.currentThread();
        // After a signal the runtime would exit with 143, and only halt can choose another code.
        Thread hook = new Thread(() -> {
            worker.interrupt();
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(FAILED, LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                            .join());
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            work.run();
        } catch (InterruptedException e) {
            // A failure to close something is attached to the interruption that caused the closing.
            for (Throwable failure : e.getSuppressed()) {
                LoggerFactory.getLogger(GracefulStop.class).error("failed while stopping", failure);
            }
            exitCode.complete(e.getSuppressed().length == 0 ? 0 : FAILED);
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException alreadyStopping) {
                // Unless the interruption has settled the code, the work failed in some other way while stopping.
                exitCode.complete(FAILED);
            }
        }
    }
}
