package io.rolecall.daemon;

import io.rolecall.cloud.Collector;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.NodeDocument;
import io.rolecall.support.Signal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the cloud on a thread of its own, so that a slow cloud never delays a repair. */
final class CloudLoop {
    private static final Logger LOG = LoggerFactory.getLogger(CloudLoop.class);
    private static final String REFRESH_ANNOTATION = "rolecall.io/refresh";
    private static final Duration BETWEEN_REFRESH_REQUESTS = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofHours(1);

    /** The facts, and a problem for each that has gone stale. */
    record Snapshot(Facts facts, List<Problem> problems) {}

    private final AgentOptions options;
    private final RuleSet rules;
    private final Clouds clouds;
    private final InstantSource clock;
    private final Metrics metrics;
    private final Signal wakeReconciler;
    private final Signal wake = new Signal();
    private final Worker worker;

    private volatile @Nullable NodeState node;
    private volatile @Nullable Snapshot snapshot;
    private final AtomicBoolean refreshRequested = new AtomicBoolean();

    // The reconciling thread's alone.
    private @Nullable String refreshToken;

    // The cloud thread's alone.
    private @Nullable Collector collector;
    private Instant nextRefreshAllowed = Instant.MIN;
    private final Set<Source> failing = EnumSet.noneOf(Source.class);

    CloudLoop(
            AgentOptions options, RuleSet rules, Clouds clouds, Metrics metrics, Health health, Signal wakeReconciler) {
        this.options = options;
        this.rules = rules;
        this.clouds = clouds;
        this.clock = clouds.clocks().steady();
        this.worker = new Worker("cloud", health, this::step);
        this.metrics = metrics;
        this.wakeReconciler = wakeReconciler;
    }

    void start() {
        worker.start();
    }

    void stop() {
        worker.stop();
    }

    /** Takes note of the Node, which bears on what is needed, and gives what is known now. Never blocks. */
    Snapshot observe(NodeDocument latest) {
        String token = latest.annotation(REFRESH_ANNOTATION);
        boolean asked = node != null && token != null && !token.equals(refreshToken);
        refreshToken = token;
        if (asked) {
            refreshRequested.set(true);
        }
        if (asked || !latest.state().equals(node)) {
            node = latest.state();
            wake.raise();
        }
        Snapshot known = snapshot;
        if (known != null) {
            return known;
        }
        Optional<Cloud> cloud = clouds.detect(latest.state().providerId());
        return new Snapshot(cloud.isPresent() ? Facts.unread(cloud) : Clouds.undetected(), List.of());
    }

    private void step() throws InterruptedException {
        NodeState seen = node;
        if (collector == null) {
            collector = clouds.detect(seen == null ? "" : seen.providerId())
                    .map(cloud -> clouds.open(cloud, rules))
                    .orElse(null);
        }
        Instant next = collector == null ? Instant.MAX : collect(collector, seen);
        Instant now = clock.instant();
        wake.await(
                next.isAfter(now.plus(IDLE)) ? IDLE : next.isAfter(now) ? Duration.between(now, next) : Duration.ZERO);
    }

    /** Reads what is due, and tells when something next will be. */
    private Instant collect(Collector from, @Nullable NodeState seen) {
        if (seen != null) {
            from.assumeLaunch(seen.created());
            from.setGated(rules.gate().isOn(seen));
        }
        if (!clock.instant().isBefore(nextRefreshAllowed) && refreshRequested.getAndSet(false)) {
            LOG.info("reading the cloud again, as {} asks", REFRESH_ANNOTATION);
            nextRefreshAllowed = clock.instant().plus(BETWEEN_REFRESH_REQUESTS);
            from.expedite();
        }
        Function<Facts, Set<Source>> needs = facts ->
                seen == null ? Needs.beforeNode(rules, facts, options.nodeName()) : Needs.of(rules, facts, seen);
        from.readDue(needs).forEach(attempt -> record(attempt, from.facts()));
        Set<Source> needed = needs.apply(from.facts());
        Snapshot latest = new Snapshot(from.facts(), from.staleness(needed));
        if (!latest.equals(snapshot)) {
            snapshot = latest;
            wakeReconciler.raise();
        }
        Instant due = from.nextDue(needed).orElse(Instant.MAX);
        return refreshRequested.get() && nextRefreshAllowed.isBefore(due) ? nextRefreshAllowed : due;
    }

    private void record(Collector.Attempt attempt, Facts facts) {
        Source source = attempt.source();
        metrics.increment(attempt.failure().isEmpty() ? Metric.CLOUD_READS : Metric.CLOUD_ERRORS, source.id());
        if (attempt.failure().isEmpty()) {
            metrics.set(
                    Metric.CLOUD_LAST_SUCCESS,
                    source.id(),
                    clouds.clocks().wall().instant().getEpochSecond());
            if (failing.remove(source)) {
                LOG.info("can refresh {} again", source.id());
            }
        } else if (facts.reading(source).known().isPresent()
                && failing.add(source)
                && !Thread.currentThread().isInterrupted()) {
            // With no answer at all, the rule that needs it reports a problem instead.
            LOG.warn(
                    "cannot refresh {}, and will keep the last good answer: {}",
                    source.id(),
                    attempt.failure().get().reason());
        }
    }
}
