package io.rolecall.daemon.agent;

import io.rolecall.cloud.local.Collector;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.CloudReadLog;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.reconcile.FactSource;
import io.rolecall.daemon.reconcile.RefreshRequests;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Signal;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads this machine's cloud on a thread of its own, so that a slow cloud never delays a repair. */
@Singleton
final class CloudPoller {
    private static final Logger LOG = LoggerFactory.getLogger(CloudPoller.class);

    private static final Duration BETWEEN_REFRESH_REQUESTS = Duration.ofSeconds(10);

    private final String nodeName;
    private final RuleSet rules;
    private final Clouds clouds;

    private final InstantSource clock;
    private final CloudReadLog reads;
    private final RefreshRequests requests = new RefreshRequests();
    private final Signal wakeReconciler;
    private final Signal wake = new Signal();
    private final BackgroundLoop loop;

    private volatile @Nullable NodeState node;
    private volatile FactSource.@Nullable LatestFacts latestFacts;
    private final AtomicBoolean refreshRequested = new AtomicBoolean();

    /** Whether a plan waits for a fresh read. Unlike an operator's request, that comes at most once in a wait. */
    private final AtomicBoolean freshReadRequested = new AtomicBoolean();

    // Only the cloud's thread uses these fields.

    private @Nullable Collector collector;
    private Instant nextRefreshAllowed = Instant.MIN;

    CloudPoller(Mode.Agent mode, RuleSet rules, Clouds clouds, Instruments instruments, Signal wakeReconciler) {

        nodeName = mode.nodeName();
        this.rules = rules;
        this.clouds = clouds;

        this.clock = clouds.clocks().steady();
        this.loop = instruments.loop("cloud", this::step);
        reads = new CloudReadLog(instruments);
        this.wakeReconciler = wakeReconciler;
    }

    void start() {
        loop.start();
    }

    @PreDestroy
    void stop() {
        loop.stop();
    }

    /** Gives what is known now, without blocking. It also notes the Node, whose labels decide what has to be read. */
    FactSource.LatestFacts observe(NodeDocument latest) {
        boolean asked = requests.isNewlyAsked(latest);
        if (asked) {
            refreshRequested.set(true);
        }
        NodeState before = node;
        node = latest.state();
        if (asked || before == null || matters(before, latest.state())) {
            wake.raise();
        }
        FactSource.LatestFacts known = latestFacts;
        if (known != null) {
            return known;
        }
        Optional<Cloud> cloud = clouds.detect(latest.state().providerId());
        return new FactSource.LatestFacts(cloud.isPresent() ? Facts.unread(cloud) : Clouds.undetected());
    }

    void readAgain() {
        freshReadRequested.set(true);
        wake.raise();
    }

    /** Most changes to a Node have no bearing on the cloud, and waking its thread would only slow their repair. */
    private boolean matters(NodeState before, NodeState after) {
        return !before.providerId().equals(after.providerId())
                || !before.created().equals(after.created())
                || rules.gate().isOn(before) != rules.gate().isOn(after)
                || Needs.mayDiffer(rules, before, after);
    }

    private void step() throws InterruptedException {

        NodeState seen = node;
        if (collector == null) {
            collector = clouds.detect(seen == null ? "" : seen.providerId())
                    .map(cloud -> clouds.open(cloud, rules))
                    .orElse(null);
        }
        wake.awaitUntil(collector == null ? Instant.MAX : collect(collector, seen), clock);
    }

    /** Reads what is due, and tells when something next will be. */
    private Instant collect(Collector from, @Nullable NodeState seen) {
        if (seen != null) {
            from.assumeLaunch(seen.created());
            from.setGated(rules.gate().isOn(seen));
        }
        if (!clock.instant().isBefore(nextRefreshAllowed) && refreshRequested.getAndSet(false)) {
            LOG.info("reading the cloud again, as {} asks", RefreshRequests.ANNOTATION);
            nextRefreshAllowed = clock.instant().plus(BETWEEN_REFRESH_REQUESTS);
            from.expedite();
        }
        boolean isAwaited = freshReadRequested.getAndSet(false);
        if (isAwaited) {
            from.expedite();
        }
        Function<Facts, Set<Source>> needs =
                facts -> seen == null ? Needs.beforeNode(rules, facts, nodeName) : Needs.of(rules, facts, seen);
        from.readDue(needs).forEach(attempt -> record(attempt, from.facts()));
        Set<Source> needed = needs.apply(from.facts());
        FactSource.LatestFacts latest = new FactSource.LatestFacts(
                from.facts(), PlanConstraints.NONE.and(from.staleness(needed)), from.freshness(needed), false);
        FactSource.LatestFacts earlier = latestFacts;
        latestFacts = latest;
        // At rest, a read that tells nothing new is no reason for a pass.
        if (isAwaited || earlier == null || differInMoreThanAge(earlier, latest)) {
            wakeReconciler.raise();
        }

        Instant due = from.nextDue(needed).orElse(Instant.MAX);
        return refreshRequested.get() && nextRefreshAllowed.isBefore(due) ? nextRefreshAllowed : due;
    }

    private static boolean differInMoreThanAge(FactSource.LatestFacts one, FactSource.LatestFacts other) {
        return !one.facts().equals(other.facts())
                || !one.constraints().equals(other.constraints())
                || one.freshness().failing() != other.freshness().failing();
    }

    private void record(Collector.Attempt attempt, Facts facts) {
        reads.record(
                attempt.source(),
                attempt.failure(),
                facts.reading(attempt.source()).known().isPresent());
    }
}
