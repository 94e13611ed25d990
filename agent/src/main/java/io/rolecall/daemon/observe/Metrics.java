package io.rolecall.daemon.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Micrometer's meters for every {@link Metric} that this mode shows. Safe for use by several threads. */
public final class Metrics {
    /** Tags choose the roles, so beyond this many series of one gauge, those that have fallen to zero are dropped. */
    private static final int MAX_IDLE_SERIES = 100;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final boolean ofController;

    /** What each gauge shows, by the value of its label. */
    private final Map<Metric, Map<String, AtomicLong>> gauges = new ConcurrentHashMap<>();

    private final AtomicBoolean changedSinceScrape = new AtomicBoolean(true);
    private String scraped = "";

    /** Each series that is known beforehand starts at zero, so that an alert sees its first rise. */
    public Metrics(boolean ofController, RuleSet rules) {
        this.ofController = ofController;
        for (Metric metric : Metric.values()) {
            List<String> labels = metric == Metric.RULE_NODES
                    ? rules.rules().stream().map(Rule::name).toList()
                    : metric.labelValues();
            labels.forEach(metric.isCounter() ? label -> counter(metric, label) : label -> gauge(metric, label));
        }
    }

    public void increment(Metric metric) {
        increment(metric, "");
    }

    public void increment(Metric metric, String label) {
        counter(metric, label).increment();
        changedSinceScrape.set(true);
    }

    public void set(Metric metric, long value) {
        set(metric, "", value);
    }

    void set(Metric metric, String label, long value) {
        if (gauge(metric, label).getAndSet(value) != value) {
            changedSinceScrape.set(true);
        }
    }

    /** Moves a gauge whose label may take a value that it has not had before. The caller keeps other threads from doing the same. */
    public void add(Metric metric, String label, long step) {
        if (step != 0) {
            if (!series(metric).containsKey(label) && series(metric).size() >= MAX_IDLE_SERIES) {
                dropIdleSeries(metric);
            }
            gauge(metric, label).addAndGet(step);
            changedSinceScrape.set(true);
        }
    }

    public void reset(Metric metric) {
        series(metric).keySet().forEach(label -> set(metric, label, 0));
    }

    /** The present value of a metric that has no label. */
    public long value(Metric metric) {
        return metric.isCounter()
                ? (long) counter(metric, "").count()
                : gauge(metric, "").get();
    }

    /** Prometheus' text. At rest most scrapes find nothing new, and rendering it each time would be much of the agent's CPU time. */
    synchronized String scrape() {
        if (changedSinceScrape.getAndSet(false)) {
            scraped = registry.scrape();
        }
        return scraped;
    }

    private Counter counter(Metric metric, String label) {
        return Counter.builder(metric.id())
                .description(metric.help())
                .tags(tags(metric, label))
                .register(registry);
    }

    private AtomicLong gauge(Metric metric, String label) {
        return series(metric).computeIfAbsent(label, _ -> {
            AtomicLong value = new AtomicLong();
            if (ofController || !metric.isControllerOnly()) {
                Gauge.builder(metric.id(), value, AtomicLong::doubleValue)
                        .description(metric.help())
                        .tags(tags(metric, label))
                        .register(registry);
            }
            return value;
        });
    }

    private void dropIdleSeries(Metric metric) {
        series(metric).forEach((label, value) -> {
            if (value.get() == 0) {
                registry.find(metric.id()).tags(tags(metric, label)).meters().forEach(registry::remove);
                series(metric).remove(label);
            }
        });
    }

    private Map<String, AtomicLong> series(Metric metric) {
        return gauges.computeIfAbsent(metric, _ -> new ConcurrentHashMap<>());
    }

    private static Tags tags(Metric metric, String label) {
        return label.isEmpty() ? Tags.empty() : Tags.of(metric.label(), label);
    }
}
