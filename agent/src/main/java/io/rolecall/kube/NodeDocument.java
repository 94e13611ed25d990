package io.rolecall.kube;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.support.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A Node as the apiserver sent it, less its status. */
public final class NodeDocument {
    private final JsonNode metadata;
    private final JsonNode spec;
    private final NodeState state;

    public NodeDocument(JsonNode node) {
        metadata = node.path("metadata");
        spec = node.path("spec");
        NavigableMap<Key, String> values = new TreeMap<>();
        metadata.path("labels")
                .propertyNames()
                .forEach(name -> values.put(new Key.Label(name), Json.text(metadata.path("labels"), name)));
        for (JsonNode taint : taints()) {
            keyOf(taint).ifPresent(key -> values.put(key, Json.text(taint, "value")));
        }
        state = new NodeState(
                Json.text(metadata, "name"),
                Json.text(spec, "providerID"),
                Json.time(metadata, "creationTimestamp").orElse(Instant.EPOCH),
                values,
                LedgerCodec.decode(annotation(LedgerCodec.ANNOTATION), annotation(LedgerCodec.OWNED_ANNOTATION)));
    }

    public NodeState state() {
        return state;
    }

    public String uid() {
        return Json.text(metadata, "uid");
    }

    public String resourceVersion() {
        return Json.text(metadata, "resourceVersion");
    }

    public @Nullable String annotation(String name) {
        return metadata.path("annotations").path(name).stringValue(null);
    }

    public boolean isCordoned() {
        return spec.path("unschedulable").booleanValue(false);
    }

    /** Versions are decimal numbers, so the longer is the greater. */
    public boolean isOlderThan(NodeDocument other) {
        return Comparator.comparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder())
                        .compare(resourceVersion(), other.resourceVersion())
                < 0;
    }

    /** Who else last set this key. Nobody is recorded for a label that was removed. */
    public Optional<String> otherWriterOf(Key key) {
        for (JsonNode entry : metadata.path("managedFields")) {
            JsonNode fields = entry.path("fieldsV1");
            boolean owns = key instanceof Key.Taint
                    ? fields.path("f:spec").has("f:taints")
                    : fields.path("f:metadata").path("f:labels").has("f:" + key.name());
            if (owns && !Json.text(entry, "manager").equals(Nodes.FIELD_MANAGER)) {
                return Optional.of(Json.text(entry, "manager"));
            }
        }
        return Optional.empty();
    }

    JsonNode taints() {
        return spec.path("taints");
    }

    /** Empty for an effect that this release does not know. Such a taint is copied but never looked at. */
    static Optional<Key> keyOf(JsonNode taint) {
        return Effect.of(Json.text(taint, "effect")).map(effect -> new Key.Taint(Json.text(taint, "key"), effect));
    }
}
