package io.rolecall.daemon.watch;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Problem;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.EventQueue;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.reconcile.NodeStore;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.Events;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The latest copy of each selected Node, from a list and then from one watch after another. Each watch runs for a bounded time, so one
 * that goes silent hides a change only until its time is up.
 */
@Singleton
public final class WatchedNodes implements NodeStore, Nodes.Watcher {
    private final NodeSelection selection;
    private final Nodes nodes;
    private final EventQueue events;
    private final Health health;
    private final Instruments instruments;
    private final WatchPacer pacer;
    private final BackgroundLoop loop;
    private final NodeCopies copies;
    private volatile Consumer<String> listener = _ -> {};
    private volatile Runnable afterList = () -> {};
    private boolean everListed;

    /** Where the next watch starts; empty if the Nodes have to be listed first. */
    private String version = "";

    WatchedNodes(
            NodeSelection selection, DaemonOptions options, Nodes nodes, EventQueue events, Instruments instruments) {
        this.selection = selection;
        this.nodes = nodes;
        this.events = events;
        this.instruments = instruments;
        health = instruments.health();
        pacer = new WatchPacer("watch " + selection.describe(), options.resync(), instruments);
        loop = instruments.loop("node-watch", this::listAndWatch);
        copies = new NodeCopies(selection, this::tell);
    }

    /** {@code onListed} is run after each list, on the watch's thread. */
    public void start(Runnable onListed) {
        afterList = onListed;
        loop.start();
    }

    @PreDestroy
    void stop() {
        loop.stop();
    }

    /** The listener is given the name of each Node that needs a pass, and must not block. */
    public void setListener(Consumer<String> replacement) {
        listener = replacement;
    }

    public List<NodeDocument> all() {
        return copies.all();
    }

    /** Why the copies may be out of date, if they may. */
    public Optional<Problem> problem() {
        return pacer.problem();
    }

    public int size() {
        return copies.size();
    }

    @Override
    public Optional<NodeDocument> current(String name) {
        return copies.get(name);
    }

    @Override
    public void refresh(String name) throws ApiException {
        health.progress();
        long mark = copies.mark();
        copies.reread(name, nodes.find(name).node(), mark);
    }

    @Override
    public Outcome apply(NodePatch patch) throws ApiException {
        health.progress();
        Outcome outcome = nodes.apply(patch);
        if (outcome instanceof Outcome.Applied applied) {
            copies.patched(applied.node());
            return new Outcome.Applied(
                    applied.node().following(current(patch.nodeName()).orElse(null)));
        }
        return outcome;
    }

    @Override
    public Outcome dryRun(NodePatch patch) throws ApiException {
        health.progress();
        return nodes.dryRun(patch);
    }

    @Override
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        health.progress();
        nodes.forSome(selector, atMost, action);
    }

    /** The copies can show that too many Nodes wait, but never that few do: they may be out of date, or only some of the Nodes. */
    @Override
    public void forSomeWaiting(int atMost, Consumer<NodeDocument> action) throws ApiException {
        List<NodeDocument> seen = copies.some(atMost, NodeDocument::hasWaitingLabel);
        if (seen.size() == atMost) {
            seen.forEach(action);
        } else {
            NodeStore.super.forSomeWaiting(atMost, action);
        }
    }

    @Override
    public void sendEvent(NodeDocument node, EventReason reason, String message) {
        events.addOrSumUp(Events.Draft.of(
                reason, node, message, instruments.clocks().wall().instant()));
    }

    @Override
    public void sendChangeEvent(NodeDocument node, List<Change> changes) {
        events.add(
                Events.Draft.ofWrite(node, changes, instruments.clocks().wall().instant()));
    }

    @Override
    public void changed(NodeDocument node) {
        copies.watched(node);
    }

    @Override
    public void deleted(NodeDocument node) {
        copies.deleted(node);
    }

    @Override
    public void reached(String resourceVersion) {
        version = resourceVersion;
        pacer.heard();
    }

    private void tell(String name) {
        instruments.metrics().set(Metric.NODES, size());
        listener.accept(name);
    }

    private void listAndWatch() throws InterruptedException {
        Duration life = pacer.begin();
        try {
            // Reading one Node afresh costs next to nothing.
            // A fleet is listed again only after a watch has failed.
            if (version.isEmpty() || pacer.needsList() || selection instanceof NodeSelection.Named) {
                long mark = copies.mark();
                version = selection.list(nodes, node -> copies.read(node, mark));
                copies.listEnded(mark);
                everListed = true;
                health.unreadable(Optional.empty());
                afterList.run();
                pacer.listed();
            }
            pacer.watching();
            selection.watch(nodes, version, life, this);
        } catch (ApiException e) {
            // A load balancer's cut loses nothing, and a busy apiserver is not helped by a list.
            // After any other failure, the apiserver may have lost the version.
            version = e.wasCut() || e.status() == 429 ? version : "";
            if (!everListed || size() == 0) {
                health.notReady(e.reason());
            }
            // An outage leaves agents ready, or every pod's status would be written twice while the apiserver is weak.
            boolean isShutOut =
                    (e.status() == 401 || e.status() == 403) && problem().isPresent();
            if (isShutOut && selection instanceof NodeSelection.Named) {
                health.unreadable(Optional.of(e.reason()));
            }
            pacer.failed(e);
        }
        Thread.sleep(pacer.end());
    }
}
