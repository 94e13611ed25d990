package io.rolecall.cli.bulk;

import io.rolecall.kube.client.ApiException;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Writes to many Nodes for a command, several at a time, and tries again where the apiserver is busy or does not answer.
 *
 * @param <T> what comes of the write to one Node
 */
public final class FleetWriter<T> {
    private static final int AT_ONCE = 16;
    private static final int MAX_ATTEMPTS = 4;
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);

    /** It has to be safe to repeat, since a write may land and only its reply be lost. */
    public interface Write<T> {
        T to(String nodeName) throws ApiException;
    }

    private final Write<T> write;
    private final Function<String, T> failure;
    private final AtomicInteger failuresInARow = new AtomicInteger();

    /** {@code failure} makes a result of the reason why the apiserver gave none. */
    public FleetWriter(Write<T> write, Function<String, T> failure) {
        this.write = write;
        this.failure = failure;
    }

    /** Hands over each Node's result on the calling thread, in the order of the names. */
    public void run(Collection<String> nodeNames, BiConsumer<String, T> results) throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            Map<String, Future<T>> writes = new LinkedHashMap<>();
            nodeNames.forEach(name -> writes.put(name, threads.submit(() -> attempt(name))));
            for (Map.Entry<String, Future<T>> each : writes.entrySet()) {
                results.accept(each.getKey(), each.getValue().get());
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }

    private T attempt(String name) throws InterruptedException {
        // When the apiserver is away, thousands of Nodes should not each wait for it in turn.
        if (failuresInARow.get() >= 2 * AT_ONCE) {
            return failure.apply("it was not tried, since the apiserver is not answering");
        }
        for (int attempt = 1; ; attempt++) {
            try {
                T result = write.to(name);
                failuresInARow.set(0);
                return result;
            } catch (ApiException e) {
                if (attempt == MAX_ATTEMPTS || e.status() == 401) {
                    failuresInARow.incrementAndGet();
                    return failure.apply(e.reason());
                }
                Thread.sleep(Durations.max(AFTER_FAILURE, e.retryAfter()));
            }
        }
    }
}
