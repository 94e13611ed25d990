package io.rolecall.daemon.observe;

import io.rolecall.cloud.CloudException;
import io.rolecall.core.facts.Source;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts reads of the cloud, and logs an outage once when it starts and once when it ends. Safe for use by several threads. */
public final class CloudReadLog {
    private static final Logger LOG = LoggerFactory.getLogger(CloudReadLog.class);

    private final Instruments instruments;
    private final Set<Source> failing = ConcurrentHashMap.newKeySet();

    public CloudReadLog(Instruments instruments) {
        this.instruments = instruments;
    }

    /** A failure is not logged if the source has never answered, since each rule that needs it then reports a problem. */
    public void record(Source source, Optional<CloudException> failure, boolean mayHaveAnswered) {
        Metrics metrics = instruments.metrics();
        metrics.increment(failure.isEmpty() ? Metric.CLOUD_READS : Metric.CLOUD_ERRORS, source.id());
        if (failure.isEmpty()) {
            metrics.set(
                    Metric.CLOUD_LAST_SUCCESS,
                    source.id(),
                    instruments.clocks().wall().instant().getEpochSecond());
            if (failing.remove(source)) {
                LOG.info("can refresh {} again", source.id());
            }
        } else if (mayHaveAnswered
                && failing.add(source)
                && !Thread.currentThread().isInterrupted()) {
            LOG.warn(
                    "cannot refresh {}, and will keep the last good answer: {}",
                    source.id(),
                    failure.get().reason());
        }
    }
}
