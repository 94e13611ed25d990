package io.rolecall.daemon.runtime;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rolecall.daemon.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The {@link Metrics} as Prometheus text. */
final class PrometheusExposition {
    private record Series(Metric metric, String label, AtomicLong value) {}

    private final Metrics metrics;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private List<Series> registered = List.of();
    private long[] rendered = {};
    private String text = "";

    PrometheusExposition(Metrics metrics) {
        this.metrics = metrics;
    }

    /** At rest most scrapes find nothing new, and rendering the text would be much of the agent's CPU time. */
    String text() {
        List<Series> series = new ArrayList<>();
        for (Metric metric : metrics.all()) {
            metrics.series(metric).forEach((label, value) -> series.add(new Series(metric, label, value)));
        }
        long[] now = series.stream().mapToLong(each -> each.value().get()).toArray();
        boolean rolesDiffer = !series.equals(registered);
        if (rolesDiffer) {
            registry.clear();
            series.forEach(this::register);
            registered = series;
        }
        if (rolesDiffer || !Arrays.equals(now, rendered)) {
            rendered = now;
            text = registry.scrape();
        }
        return text;
    }

    private void register(Series series) {
        Metric metric = series.metric();
        Tags tags = series.label().isEmpty() ? Tags.empty() : Tags.of(metric.label(), series.label());
        if (metric.isCounter()) {
            FunctionCounter.builder(metric.id(), series.value(), AtomicLong::doubleValue)
                    .description(metric.help())
                    .tags(tags)
                    .register(registry);
        } else {
            Gauge.builder(metric.id(), series.value(), AtomicLong::doubleValue)
                    .description(metric.help())
                    .tags(tags)
                    .register(registry);
        }
    }
}
