package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import io.rolecall.daemon.runtime.NodeStore;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
import io.rolecall.kube.Outcome;
import io.rolecall.support.Json;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for the apiserver in the daemon's unit tests. The tests on a real one judge how Kubernetes behaves. */
public final class InMemoryNodes implements NodeStore {
    /** Admission's say over a patch: it may edit the Node as it would be, or give the message of a refusal. */
    public interface Admission {
        Optional<String> review(ObjectNode after);
    }

    /** The changes of one write that was stored. */
    public record Announcement(Instant at, String node, List<Change> changes) {}

    public final List<Announcement> announced = new ArrayList<>();
    public final List<Instant> writeAttempts = new ArrayList<>();
    public final List<String> warnings = new ArrayList<>();
    public int writes;
    public int dryRuns;
    public int refreshes;
    public int counts;
    public Admission admission = _ -> Optional.empty();

    /** Runs between the agent's reading of a Node and its write. */
    public Runnable beforeWrite = () -> {};

    /** While this is set, every request fails with it. */
    public ApiException outage;

    private final InstantSource clock;
    private final Map<String, ObjectNode> nodes = new HashMap<>();
    private int version;

    public InMemoryNodes(InstantSource clock) {
        this.clock = clock;
    }

    /** Registers a new, gated Node, in place of any that has this name. */
    public void register(String name) {
        ObjectNode node = Json.object();
        node.putObject("metadata")
                .put("name", name)
                .put("uid", "uid-" + version)
                .put("creationTimestamp", clock.instant().toString());
        node.putObject("spec")
                .putArray("taints")
                .addObject()
                .put("key", Gate.DEFAULT.taint())
                .put("effect", "NoSchedule");
        store(name, node);
    }

    /** Someone else removes every taint. */
    public void untaint(String name) {
        nodes.get(name).withObjectProperty("spec").remove("taints");
        store(name, nodes.get(name));
    }

    /** Someone else sets a label, or removes it if the value is null. */
    public void label(String name, String key, String value) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("labels").put(key, value);
        Json.merge(nodes.get(name), patch);
        store(name, nodes.get(name));
    }

    /** Someone else sets an annotation, or removes it if the value is null. */
    public void annotate(String name, String key, String value) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(key, value);
        Json.merge(nodes.get(name), patch);
        store(name, nodes.get(name));
    }

    public void delete(String name) {
        nodes.remove(name);
    }

    public NodeState state(String name) {
        return current(name).orElseThrow().state();
    }

    private void store(String name, ObjectNode node) {
        node.withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
        nodes.put(name, node);
    }

    @Override
    public Optional<NodeDocument> current(String name) {
        return Optional.ofNullable(nodes.get(name)).map(node -> new NodeDocument(node.deepCopy()));
    }

    @Override
    public void refresh(String name) throws ApiException {
        refreshes++;
        failInAnOutage();
    }

    @Override
    public Outcome apply(NodePatch patch) throws ApiException {
        writeAttempts.add(clock.instant());
        beforeWrite.run();
        return patch(patch, true);
    }

    @Override
    public Outcome dryRun(NodePatch patch) throws ApiException {
        dryRuns++;
        return patch(patch, false);
    }

    @Override
    public int countWaiting(int atMost) throws ApiException {
        counts++;
        failInAnOutage();
        return (int) nodes.values().stream()
                .filter(node -> new NodeDocument(node).hasWaitingLabel())
                .limit(atMost)
                .count();
    }

    @Override
    public void warn(NodeDocument node, String message) {
        warnings.add(message);
    }

    @Override
    public void announce(NodeDocument node, List<Change> changes) {
        announced.add(new Announcement(clock.instant(), node.name(), changes));
    }

    private Outcome patch(NodePatch patch, boolean keep) throws ApiException {
        failInAnOutage();
        if (!nodes.containsKey(patch.nodeName())) {
            return new Outcome.Gone();
        }
        ObjectNode after = nodes.get(patch.nodeName()).deepCopy();
        if (!Patches.apply(patch, after)) {
            return new Outcome.Conflict();
        }
        Optional<String> refusal = admission.review(after);
        if (refusal.isPresent()) {
            return new Outcome.Denied(refusal.get());
        }
        if (keep) {
            writes++;
            store(patch.nodeName(), after);
        }
        return new Outcome.Applied(new NodeDocument(after.deepCopy()));
    }

    private void failInAnOutage() throws ApiException {
        if (outage != null) {
            throw outage;
        }
    }
}
