package io.rolecall.cloud.batch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.Batches;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.time.Durations;
import io.rolecall.time.Sleep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** Reads the facts of a whole fleet once, for a command: in batches, a few at a time, and with a few retries. */
public final class FleetReader {
    private static final int CONCURRENCY = 4;

    /** Once this many batches of a scope have failed with none succeeding, the rest are not tried. */
    private static final int MAX_FAILED_BATCHES = 3;

    private final BatchReader reader;
    private final IntConsumer progress;
    private final ReadPolicy policy = new ReadPolicy(new Random());
    private final Map<String, Lookup> results = new ConcurrentHashMap<>();
    private final Map<BatchReader.Scope, List<Lookup.Failed>> failedBatches = new ConcurrentHashMap<>();

    private FleetReader(BatchReader reader, IntConsumer progress) {
        this.reader = reader;
        this.progress = progress;
    }

    /** The answers by the Nodes' names. {@code progress} is told how many there are so far, on any thread. */
    public static Map<String, Lookup> read(BatchReader reader, List<Query> queries, IntConsumer progress) {
        FleetReader fleet = new FleetReader(reader, progress);
        Map<BatchReader.Scope, List<Query>> byScope = queries.stream().collect(groupingBy(reader::scope));
        List<CompletableFuture<Void>> batches = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(CONCURRENCY)) {
            byScope.forEach((scope, all) -> Batches.of(all, scope.batchSize())
                    .forEach(
                            batch -> batches.add(CompletableFuture.runAsync(() -> fleet.read(scope, batch), threads))));
            batches.forEach(CompletableFuture::join);
        }
        return fleet.results;
    }

    private void read(BatchReader.Scope scope, List<Query> batch) {
        List<Lookup.Failed> earlier = failedBatches.computeIfAbsent(scope, _ -> new CopyOnWriteArrayList<>());
        Optional<Lookup.Failed> hopeless = earlier.stream()
                .filter(failed ->
                        earlier.size() >= MAX_FAILED_BATCHES || !ReadPolicy.isWorthACommandsRetry(failed.cause()))
                .findFirst();
        if (hopeless.isPresent()) {
            batch.forEach(query -> results.put(query.nodeName(), hopeless.get()));
        } else {
            readWithRetries(batch);
            if (batch.stream().allMatch(query -> results.get(query.nodeName()) instanceof Lookup.Failed)) {
                earlier.add((Lookup.Failed)
                        requireNonNull(results.get(batch.getFirst().nodeName())));
            } else {
                earlier.clear();
            }
        }
        progress.accept(results.size());
    }

    private void readWithRetries(List<Query> batch) {
        List<Query> pending = batch;
        for (int attempt = 1; ; attempt++) {
            List<Lookup> lookups = reader.tryRead(pending);
            List<Query> again = new ArrayList<>();
            Duration pause = Duration.ZERO;
            for (int i = 0; i < pending.size(); i++) {
                // Part of an answer is better than the failure of a later attempt.
                results.merge(
                        pending.get(i).nodeName(),
                        lookups.get(i),
                        (old, latest) -> latest instanceof Lookup.Failed && old instanceof Lookup.Found ? old : latest);
                CloudException failure = lookups.get(i).failure().orElse(null);
                if (failure != null && ReadPolicy.isWorthACommandsRetry(failure)) {
                    again.add(pending.get(i));
                    pause = Durations.max(pause, failure.retryAfter());
                }
            }
            Optional<Duration> delay = policy.afterCommandFailure(attempt);
            if (again.isEmpty() || delay.isEmpty() || !Sleep.completes(pause.plus(delay.get()))) {
                return;
            }
            pending = again;
        }
    }
}
