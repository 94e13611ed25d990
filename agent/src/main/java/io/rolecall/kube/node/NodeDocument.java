package io.rolecall.kube.node;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.node.Waiting;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiServer;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a plan needs of a Node, as the apiserver sent it. */
public final class NodeDocument {
    /** Who has set which keys. It only serves to name the other side of a fight, and a kubelet can make it as large as it likes. */
    private static final JsonShape MANAGED_FIELDS = JsonShape.of("manager")
            .and(
                    "fieldsV1",
                    JsonShape.of(
                                    "f:metadata",
                                    JsonShape.of("f:labels", JsonShape.NAMES).and("f:annotations", JsonShape.NAMES))
                            .and("f:spec", JsonShape.of("f:taints", JsonShape.PRESENCE)))
            .asExpendable();

    static final List<String> IDENTITY = List.of("name", "uid", "resourceVersion", "creationTimestamp");

    /** The parts of a Node that are read. Its status, which is most of it, is not among them. */
    static final JsonShape SHAPE = JsonShape.of(
                    "metadata",
                    JsonShape.of("name", "uid", "resourceVersion", "creationTimestamp", "labels", "annotations")
                            .and("managedFields", MANAGED_FIELDS))
            .and("spec", JsonShape.of("providerID", "taints", "unschedulable"));

    private static final Problem TOO_LARGE = new Problem(
            Subject.Part.NODE,
            "the Node cannot be read, since its labels, annotations and taints would take more than "
                    + JsonSkimmer.MAX_MEBIBYTES + " MiB of memory; remove some, or delete the Node");

    private final boolean readable;
    private final JsonNode metadata;
    private final JsonNode spec;
    private final @Nullable Ledger knownLedger;
    private final int omittedAnnotationBytes;

    /** Worked out on first use, since the reply to a patch and the watch each bring a copy, and only one is kept. */
    private volatile @Nullable NodeState state;

    public NodeDocument(JsonNode node) {
        this(node.path("metadata"), node.path("spec"), null, 0);
    }

    /** Of a Node that was too large to keep, nothing is believed but which Node it is. */
    static NodeDocument of(JsonSkimmer.Kept node) {
        return node.isComplete()
                ? new NodeDocument(node.value())
                : new NodeDocument(
                        node.value().withObjectProperty("metadata").retain(IDENTITY), Json.object(), null, 0, false);
    }

    NodeDocument(JsonNode metadata, JsonNode spec, @Nullable Ledger knownLedger, int omittedAnnotationBytes) {
        this(metadata, spec, knownLedger, omittedAnnotationBytes, true);
    }

    private NodeDocument(
            JsonNode metadata,
            JsonNode spec,
            @Nullable Ledger knownLedger,
            int omittedAnnotationBytes,
            boolean readable) {
        this.readable = readable;
        this.omittedAnnotationBytes = omittedAnnotationBytes;
        this.metadata = metadata;
        this.spec = spec;
        this.knownLedger = knownLedger;
    }

    /** Reuses the parsed ledger of an earlier copy, if that has the same text. */
    public NodeDocument following(@Nullable NodeDocument earlier) {
        Ledger known = ledgerOf(earlier);
        return known != null ? new NodeDocument(metadata, spec, known, omittedAnnotationBytes, readable) : this;
    }

    /** Why the Node could not be read, if it could not. It then seems to have no keys, and no plan may be made for it. */
    public Optional<Problem> unreadable() {
        return readable ? Optional.empty() : Optional.of(TOO_LARGE);
    }

    /** This Node's ledger, which is parsed only if an earlier copy does not have the same. */
    Ledger ledger(@Nullable NodeDocument earlier) {
        Ledger known = knownLedger != null ? knownLedger : ledgerOf(earlier);
        return known != null
                ? known
                : LedgerCodec.decode(
                        annotation(LedgerCodec.ANNOTATION), annotation(LedgerCodec.OWNED_ANNOTATION), disruptedLabel());
    }

    /** The earlier copy's ledger, if that has been parsed and has the same text as this one's. */
    private @Nullable Ledger ledgerOf(@Nullable NodeDocument earlier) {
        if (earlier == null
                || !Objects.equals(disruptedLabel(), earlier.disruptedLabel())
                || !Objects.equals(annotation(LedgerCodec.ANNOTATION), earlier.annotation(LedgerCodec.ANNOTATION))
                || !Objects.equals(
                        annotation(LedgerCodec.OWNED_ANNOTATION), earlier.annotation(LedgerCodec.OWNED_ANNOTATION))) {
            return null;
        }
        NodeState known = earlier.state;
        return known != null ? known.ledger() : earlier.knownLedger;
    }

    /** Whether the other copy would lead to the same plan, as it does after a kubelet's heartbeat. */
    public boolean plansTheSameAs(NodeDocument other) {
        return uid().equals(other.uid())
                && readable == other.readable
                && spec.equals(other.spec)
                && omittedAnnotationBytes == other.omittedAnnotationBytes
                && metadata.path("labels").equals(other.metadata.path("labels"))
                && metadata.path("annotations").equals(other.metadata.path("annotations"));
    }

    /** Reuses the parts of an earlier copy that {@linkplain #plansTheSameAs plans the same}, so that a heartbeat leaves next to nothing for
     * the garbage collector to keep. */
    NodeDocument sharingPartsOf(NodeDocument earlier) {
        ObjectNode shared = Json.object().setAll((ObjectNode) metadata);
        shared.properties().forEach(field -> {
            JsonNode before = earlier.metadata.path(field.getKey());
            if (before.equals(field.getValue())) {
                field.setValue(before);
            }
        });
        NodeDocument copy = new NodeDocument(shared, earlier.spec, knownLedger, omittedAnnotationBytes);
        copy.state = earlier.state;
        return copy;
    }

    JsonNode metadata() {
        return metadata;
    }

    JsonNode spec() {
        return spec;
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
                ledger(null),
                omittedAnnotationBytes,
                Instructions.of(annotation(Instructions.PAUSED), annotation(Instructions.APPROVED)));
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

    public boolean hasWaitingLabel() {
        return metadata.path("labels").has(Waiting.LABEL.name());
    }

    @Nullable
    String disruptedLabel() {
        return metadata.path("labels").path(History.DISRUPTED_LABEL.name()).stringValue(null);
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
            if (!entry.at(managedField(key)).isMissingNode()
                    && !Json.text(entry, "manager").equals(ApiServer.FIELD_MANAGER)) {
                return Optional.of(Json.text(entry, "manager"));
            }
        }
        return Optional.empty();
    }

    /** Where an entry of {@code managedFields} says that its manager has set this key, as a JSON pointer. */
    static String managedField(Key key) {
        String name = key.name().replace("~", "~0").replace("/", "~1");
        return switch (key) {
            case Key.Label _ -> "/fieldsV1/f:metadata/f:labels/f:" + name;
            case Key.Annotation _ -> "/fieldsV1/f:metadata/f:annotations/f:" + name;
            case Key.Taint _ -> "/fieldsV1/f:spec/f:taints";
        };
    }

    JsonNode taints() {
        return spec.path("taints");
    }

    /** Empty for an effect that this version does not know. Such a taint is copied but never looked at. */
    static Optional<Key.Taint> keyOf(JsonNode taint) {
        return Effect.of(Json.text(taint, "effect")).map(effect -> new Key.Taint(Json.text(taint, "key"), effect));
    }
}
