package io.rolecall.daemon;

import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.Nodes;
import io.rolecall.support.Backoff;
import io.rolecall.support.Durations;
import io.rolecall.support.Signal;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the latest copy of the agent's Node, and wakes the loop when it changes. It lists, watches for a bounded time
 * and lists again, so a watch that goes silent hides a change only until its time is up.
 */
@Singleton
final class NodeWatch implements Nodes.Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(NodeWatch.class);
    private static final Duration HEALTHY_WATCH = Duration.ofSeconds(10);
    private static final Backoff AFTER_SHORT_WATCH = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(8));

    private final AgentOptions options;
    private final Nodes nodes;
    private final Signal wake;
    private final Health health;
    private final RandomGenerator random;
    private final Retry retry;
    private final Worker worker;
    private @Nullable NodeDocument node;
    private boolean announcedAbsence;
    private int shortWatches;

    NodeWatch(AgentOptions options, Nodes nodes, Signal wake, Health health, RandomGenerator random, Metrics metrics) {
        this.options = options;
        this.nodes = nodes;
        this.wake = wake;
        this.health = health;
        this.random = random;
        worker = new Worker("node-watch", health, this::listAndWatch);
        retry = new Retry("watch Node " + options.nodeName(), random, metrics);
    }

    void start() {
        worker.start();
    }

    @PreDestroy
    void stop() {
        worker.stop();
    }

    synchronized Optional<NodeDocument> current() {
        return Optional.ofNullable(node);
    }

    /** Reads the Node now, on the caller's thread, and gives the version from which to watch it. */
    String reread() throws ApiException {
        Optional<NodeDocument> before = current();
        Nodes.Listing listing = nodes.find(options.nodeName());
        synchronized (this) {
            // A read is believed even if its version is lower, as after a restore of etcd, unless an event overtook it.
            if (current().equals(before)) {
                replace(listing.node().orElse(null));
            } else {
                listing.node().ifPresent(this::changed);
            }
        }
        return listing.resourceVersion();
    }

    /** Takes a copy from the watch or from a patch's reply, whichever is newer. */
    @Override
    public synchronized void changed(NodeDocument seen) {
        if (node == null || node.isOlderThan(seen)) {
            replace(seen);
        }
    }

    @Override
    public synchronized void deleted(NodeDocument last) {
        if (node != null && node.uid().equals(last.uid())) {
            replace(null);
        }
    }

    private void replace(@Nullable NodeDocument latest) {
        if (latest == null && !announcedAbsence) {
            LOG.info("waiting for Node {} to register", options.nodeName());
        }
        if (latest == null) {
            health.notYet("Node " + options.nodeName() + " does not exist yet");
        }
        announcedAbsence = latest == null;
        node = latest;
        wake.raise();
    }

    private void listAndWatch() throws InterruptedException {
        Duration life = Duration.ofMillis((long) (options.resync().toMillis() * random.nextDouble(1, 1.2)));
        long started = System.nanoTime();
        Duration pause = Duration.ZERO;
        boolean listed = false;
        try {
            String version = reread();
            listed = true;
            retry.succeeded();
            nodes.watch(options.nodeName(), version, life, this);
        } catch (ApiException e) {
            // A watch whose version has been compacted away (410), or that a load balancer has cut, is routine. It is
            // an error only if the next list fails too.
            pause = listed && (e.status() == 410 || e.wasCut()) ? Duration.ZERO : retry.failed(e);
            if (current().isEmpty()) {
                health.notYet(e.reason());
            }
        }
        boolean cutShort = listed
                && System.nanoTime() - started
                        < Durations.min(HEALTHY_WATCH, life.dividedBy(2)).toNanos();
        shortWatches = cutShort ? shortWatches + 1 : 0;
        Thread.sleep(cutShort ? Durations.max(pause, AFTER_SHORT_WATCH.delay(shortWatches, random)) : pause);
    }
}
