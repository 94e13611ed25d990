package io.rolecall.daemon;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.atomic.AtomicLong;

/** The {@link Metrics} as Prometheus text. */
final class PrometheusExposition {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    PrometheusExposition(Metrics metrics) {
        for (Metric metric : Metric.values()) {
            for (String label : metric.labelValues()) {
                Tags tags = label.isEmpty() ? Tags.empty() : Tags.of(metric.label(), label);
                AtomicLong value = metrics.value(metric, label);
                if (metric.isCounter()) {
                    FunctionCounter.builder(metric.id(), value, AtomicLong::doubleValue)
                            .description(metric.help())
                            .tags(tags)
                            .register(registry);
                } else {
                    Gauge.builder(metric.id(), value, AtomicLong::doubleValue)
                            .description(metric.help())
                            .tags(tags)
                            .register(registry);
                }
            }
        }
    }

    String text() {
        return registry.scrape();
    }
}
