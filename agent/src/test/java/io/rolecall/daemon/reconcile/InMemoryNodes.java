package io.rolecall.daemon.reconcile;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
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

    /** The messages of the Events about holds and approvals. */
    public final List<String> notices = new ArrayList<>();

    public int writes;
    public int dryRuns;
    public int refreshes;
    public int lists;
    public Admission admission = _ -> Optional.empty();

    /** Runs between the agent's reading of a Node and its write. */
    public Runnable beforeWrite = () -> {};

    /** While this is set, every request fails with it. */
    public ApiException outage;

    private final InstantSource clock;
    private final Map<String, ObjectNode> nodes = new HashMap<>();
    private final Map<String, NodeDocument> documents = new HashMap<>();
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
        nodes.put(name, node);
        gate(name);
    }

    /** Someone else puts the gate on a Node. */
    public void gate(String name) {
        nodes.get(name)
                .withObjectProperty("spec")
                .withArrayProperty("taints")
                .addObject()
                .put("key", Gate.DEFAULT.taint())
                .put("effect", "NoSchedule");
        store(name, nodes.get(name));
    }

    /** The bytes that a Node's annotations take. */
    public static int annotationBytes(JsonNode node) {
        return Json.strings(node.at("/metadata/annotations")).entrySet().stream()
                .mapToInt(each -> each.getKey().length() + each.getValue().length())
                .sum();
    }

    public JsonNode json(String name) {
        return nodes.get(name).deepCopy();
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
        documents.remove(name);
    }

    public NodeState state(String name) {
        return current(name).orElseThrow().state();
    }

    private void store(String name, ObjectNode node) {
        node.withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
        nodes.put(name, node);
        documents.put(name, new NodeDocument(node.deepCopy()).following(documents.get(name)));
    }

    @Override
    public Optional<NodeDocument> current(String name) {
        return Optional.ofNullable(documents.get(name));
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

    /** It knows the three forms of selector that a census uses: {@code key}, {@code key=value} and {@code key>number}. */
    @Override
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        lists++;
        failInAnOutage();
        List<String> parts = Text.pieces(selector, "=>");
        Predicate<String> accepts = value -> parts.size() == 1
                || (selector.contains(">")
                        ? Long.parseLong(value) > Long.parseLong(parts.get(1))
                        : value.equals(parts.get(1)));
        nodes.values().stream()
                .filter(node -> node.path("metadata")
                        .path("labels")
                        .path(parts.getFirst())
                        .stringValueOpt()
                        .filter(accepts)
                        .isPresent())
                .limit(atMost)
                .forEach(node ->
                        action.accept(documents.get(node.at("/metadata/name").asString())));
    }

    @Override
    public void sendEvent(NodeDocument node, EventReason reason, String message) {
        (reason == EventReason.PROBLEM ? warnings : notices).add(message);
    }

    @Override
    public void sendChangeEvent(NodeDocument node, List<Change> changes) {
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
        return new Outcome.Applied(keep ? documents.get(patch.nodeName()) : new NodeDocument(after));
    }

    private void failInAnOutage() throws ApiException {
        if (outage != null) {
            throw outage;
        }
    }
}
