package io.rolecall.daemon.observe;

import io.rolecall.kube.client.ApiException;
import io.rolecall.time.Backoff;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Paces one activity, such as patching, while its requests to the apiserver fail. It logs an outage once when it starts and
 * once when it ends. For one thread at a time.
 */
public final class ApiserverBackoff {
    private static final Logger LOG = LoggerFactory.getLogger(ApiserverBackoff.class);

    /** The cap is what lets a node be labelled within 15 s of the apiserver's return. */
    public static final Backoff DELAYS = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(8));

    private final String activity;
    private final RandomGenerator random;
    private final Metrics metrics;
    private int failures;
    private int lastStatus;

    public ApiserverBackoff(String activity, RandomGenerator random, Metrics metrics) {
        this.activity = activity;
        this.random = random;
        this.metrics = metrics;
    }

    /** How long to wait before trying again. */
    public Duration failed(ApiException failure) {
        metrics.increment(Metric.APISERVER_ERRORS);
        if ((failures == 0 || failure.status() != lastStatus)
                && !Thread.currentThread().isInterrupted()) {
            LOG.warn("cannot {}, and will keep trying: {}", activity, failure.reason());
        }
        lastStatus = failure.status();
        return failure.retryAfter().plus(DELAYS.delay(++failures, random));
    }

    public boolean isFailing() {
        return failures > 0;
    }

    public void succeeded() {
        if (failures > 0) {
            LOG.info("can {} again", activity);
        }
        failures = 0;
    }
}
