package io.rolecall.daemon.runtime;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.Internal;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.Metric;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The metrics' values, as plain numbers, so that Micrometer need not load until something scrapes them. */
@Internal
public final class Metrics {
    /** Tags choose the roles, so beyond this many series of one gauge, those that have fallen to zero are dropped. */
    private static final int MAX_IDLE_SERIES = 100;

    private final Map<Metric, Map<String, AtomicLong>> values = new EnumMap<>(Metric.class);

    private final boolean ofController;

    public Metrics(boolean ofController, RuleSet rules) {
        this.ofController = ofController;
        for (Metric metric : Metric.values()) {
            List<String> labels = metric == Metric.RULE_NODES
                    ? rules.rules().stream().map(Rule::name).toList()
                    : metric.labelValues();
            Map<String, AtomicLong> series = new ConcurrentHashMap<>();
            labels.forEach(label -> series.put(label, new AtomicLong()));
            values.put(metric, series);
        }
    }

    /** Those that this mode shows. */
    List<Metric> all() {
        return values.keySet().stream()
                .filter(metric -> ofController || !metric.isControllerOnly())
                .toList();
    }

    public void increment(Metric metric) {
        increment(metric, "");
    }

    public void increment(Metric metric, String label) {
        value(metric, label).incrementAndGet();
    }

    public void set(Metric metric, long value) {
        set(metric, "", value);
    }

    void set(Metric metric, String label, long value) {
        value(metric, label).set(value);
    }

    /** Moves a gauge whose label may take a value that it has not had before. The caller keeps other threads from doing the same. */
    public void add(Metric metric, String label, long step) {
        Map<String, AtomicLong> series = series(metric);
        if (!series.containsKey(label) && series.size() >= MAX_IDLE_SERIES) {
            series.values().removeIf(value -> value.get() == 0);
        }
        series.computeIfAbsent(label, _ -> new AtomicLong()).addAndGet(step);
    }

    public void reset(Metric metric) {
        series(metric).values().forEach(value -> value.set(0));
    }

    /** A metric's values, by the value of its label. */
    Map<String, AtomicLong> series(Metric metric) {
        return requireNonNull(values.get(metric));
    }

    public AtomicLong value(Metric metric, String label) {
        return requireNonNull(series(metric).get(label));
    }
}
