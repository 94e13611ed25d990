package io.rolecall.cloud;

import java.util.Collection;
import java.util.List;
import java.util.stream.Gatherers;

/** Cuts a list into pieces of a size that one request can take. */
public final class Batches {
    private Batches() {}

    public static <T> List<List<T>> of(Collection<T> items, int size) {
        return items.stream()
                .gather(Gatherers.<T>windowFixed(Math.clamp(items.size(), 1, size)))
                .toList();
    }
}
