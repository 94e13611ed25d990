package io.rolecall.kube;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.support.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A Node as the apiserver sent it, less its status. */
public final class NodeDocument {
    private final JsonNode metadata;
    private final JsonNode spec;
    private final @Nullable Ledger knownLedger;

    /** Worked out on first use, since the reply to a patch and the watch each bring a copy, and only one is kept. */
    private volatile @Nullable NodeState state;

    public NodeDocument(JsonNode node) {
        this(node.path("metadata"), node.path("spec"), null);
    }

    private NodeDocument(JsonNode metadata, JsonNode spec, @Nullable Ledger knownLedger) {
        this.metadata = metadata;
        this.spec = spec;
        this.knownLedger = knownLedger;
    }

    /** The same Node. It takes its ledger from an earlier copy if that has the same text, which saves parsing it again. */
    public NodeDocument following(@Nullable NodeDocument earlier) {
        NodeState known = earlier == null ? null : earlier.state;
        boolean same = earlier != null
                && Objects.equals(annotation(LedgerCodec.ANNOTATION), earlier.annotation(LedgerCodec.ANNOTATION))
                && Objects.equals(
                        annotation(LedgerCodec.OWNED_ANNOTATION), earlier.annotation(LedgerCodec.OWNED_ANNOTATION));
        return same && known != null ? new NodeDocument(metadata, spec, known.ledger()) : this;
    }

    private NodeState readState() {
        NavigableMap<Key, String> values = new TreeMap<>();
        for (KeyKind kind : KeyKind.values()) {
            values.putAll(read(kind));
        }
        return new NodeState(
                name(),
                Json.text(spec, "providerID"),
                Json.time(metadata, "creationTimestamp").orElse(Instant.EPOCH),
                values,
                knownLedger != null
                        ? knownLedger
                        : LedgerCodec.decode(
                                annotation(LedgerCodec.ANNOTATION), annotation(LedgerCodec.OWNED_ANNOTATION)));
    }

    private Map<Key, String> read(KeyKind kind) {
        return switch (kind) {
            case LABEL -> readMap(metadata.path("labels"), Key.Label::new);
            case TAINT -> readTaints();
            case ANNOTATION -> {
                Map<Key, String> all = readMap(metadata.path("annotations"), Key.Annotation::new);
                all.keySet().removeIf(key -> key.name().startsWith(Key.Annotation.RESERVED_PREFIX));
                yield all;
            }
        };
    }

    private static Map<Key, String> readMap(JsonNode map, Function<String, Key> keys) {
        Map<Key, String> values = new LinkedHashMap<>();
        map.propertyNames().forEach(name -> values.put(keys.apply(name), Json.text(map, name)));
        return values;
    }

    private Map<Key, String> readTaints() {
        Map<Key, String> values = new LinkedHashMap<>();
        taints().forEach(taint -> keyOf(taint).ifPresent(key -> values.put(key, Json.text(taint, "value"))));
        return values;
    }

    public NodeState state() {
        NodeState known = state;
        if (known == null) {
            known = readState();
            state = known;
        }
        return known;
    }

    public String name() {
        return Json.text(metadata, "name");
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

    /** Compares resource versions as decimal numbers, without parsing them: a longer one is greater. */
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
            boolean owns = switch (key) {
                case Key.Label _ -> fields.path("f:metadata").path("f:labels").has("f:" + key.name());
                case Key.Annotation _ ->
                    fields.path("f:metadata").path("f:annotations").has("f:" + key.name());
                case Key.Taint _ -> fields.path("f:spec").has("f:taints");
            };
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
    static Optional<Key.Taint> keyOf(JsonNode taint) {
        return Effect.of(Json.text(taint, "effect")).map(effect -> new Key.Taint(Json.text(taint, "key"), effect));
    }
}
