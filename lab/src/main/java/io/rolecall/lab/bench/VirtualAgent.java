package io.rolecall.lab.bench;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.daemon.reconcile.FactSource;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.reconcile.NodeMemory;
import io.rolecall.daemon.reconcile.NodeReconciler;
import io.rolecall.daemon.reconcile.NodeStore;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import io.rolecall.time.Clocks;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;

/** The agent's real reconciler on one Node of a real apiserver, with a clock and a tag that a benchmark sets. It has no watch. */
final class VirtualAgent implements NodeStore, FactSource {
    private final Nodes nodes;
    private final NodeReconciler reconciler;
    private final NodeMemory memory;
    private NodeDocument copy;
    private Facts facts = Facts.unread(Optional.of(Cloud.AWS));
    private Instant due = Instant.MAX;
    private NodeVerdict verdict = NodeVerdict.RIGHT;

    VirtualAgent(Nodes nodes, NodeDocument node, RuleSet rules, Metrics metrics, InstantSource clock) {
        this.nodes = nodes;
        copy = node;
        reconciler = new NodeReconciler(
                new ReconcileSettings(rules, false), this, this, new Clocks(clock, clock), new Random(1), metrics);
        memory = reconciler.newMemory(node.name(), condition -> verdict = condition.verdict());
    }

    void read(Map<String, String> tags) {
        facts = Facts.given(Cloud.AWS, Map.of(), tags, "a benchmark");
        due = Instant.MIN;
    }

    boolean isHeld() {
        return verdict == NodeVerdict.HELD;
    }

    void workUntilIdle(Instant now) {
        while (!due.isAfter(now)) {
            due = switch (reconciler.reconcile(memory)) {
                case NextPass.AtOnce _ -> now;
                case NextPass.AfterPause after -> now.plus(after.pause());
                case NextPass.OnChange idle -> idle.atTheLatest().orElse(Instant.MAX);
            };
        }
    }

    @Override
    public Optional<NodeDocument> current(String name) {
        return Optional.of(copy);
    }

    @Override
    public void refresh(String name) throws ApiException {
        copy = nodes.find(name).node().orElseThrow();
    }

    @Override
    public Outcome apply(NodePatch patch) throws ApiException {
        Outcome outcome = nodes.apply(patch);
        if (outcome instanceof Outcome.Applied applied) {
            copy = applied.node();
        }
        return outcome;
    }

    @Override
    public Outcome dryRun(NodePatch patch) throws ApiException {
        return nodes.dryRun(patch);
    }

    @Override
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        nodes.forSome(selector, atMost, action);
    }

    @Override
    public void sendEvent(NodeDocument node, EventReason reason, String message) {
        if (reason == EventReason.PROBLEM) {
            throw new IllegalStateException("a problem on " + node.name() + ": " + message);
        }
    }

    @Override
    public LatestFacts factsFor(NodeDocument node) {
        return new LatestFacts(facts);
    }

    /** Its facts are given, and so always fresh. */
    @Override
    public void readAgain(NodeDocument node) {}

    /** Only the first write, which is not measured, has an Event. */
    @Override
    public void sendChangeEvent(NodeDocument node, List<Change> changes) {}
}
