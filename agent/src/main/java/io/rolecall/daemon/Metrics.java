package io.rolecall.daemon;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The metrics' values, as plain numbers, so that Micrometer need not load until something scrapes them. */
@Singleton
final class Metrics {
    private final Map<Metric, Map<String, AtomicLong>> values = new EnumMap<>(Metric.class);

    Metrics() {
        for (Metric metric : Metric.values()) {
            Map<String, AtomicLong> series = new HashMap<>();
            metric.labelValues().forEach(label -> series.put(label, new AtomicLong()));
            values.put(metric, series);
        }
    }

    void increment(Metric metric) {
        increment(metric, "");
    }

    void increment(Metric metric, String label) {
        value(metric, label).incrementAndGet();
    }

    void set(Metric metric, long value) {
        set(metric, "", value);
    }

    void set(Metric metric, String label, long value) {
        value(metric, label).set(value);
    }

    AtomicLong value(Metric metric, String label) {
        return requireNonNull(requireNonNull(values.get(metric)).get(label));
    }
}
