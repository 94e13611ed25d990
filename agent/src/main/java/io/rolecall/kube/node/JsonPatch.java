package io.rolecall.kube.node;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Waiting;
import io.rolecall.json.Json;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites a merge patch as a JSON patch (RFC 6902), which tests single fields where the merge patch tests the Node's version. So
 * it gets through while other parts of the Node keep changing.
 */
final class JsonPatch {
    /** What Rolecall has recorded and been told, which no kubelet may change. */
    private static final List<Key> RECORD = List.of(
            new Key.Annotation(LedgerCodec.ANNOTATION),
            new Key.Annotation(LedgerCodec.OWNED_ANNOTATION),
            new Key.Annotation(Instructions.PAUSED),
            new Key.Annotation(Instructions.APPROVED),
            Waiting.LABEL,
            History.DISRUPTED_LABEL);

    private static final String TAINTS = "/spec/taints";

    private final NodeDocument node;
    private final ArrayNode operations = JsonNodeFactory.instance.arrayNode();

    private JsonPatch(NodeDocument node) {
        this.node = node;
    }

    /**
     * The patch's text.
     *
     * @param metadata the merge patch's part for the labels and annotations
     * @param taints the changes to taints
     * @param unchanged the keys that must still be as they are in this copy of the Node, besides Rolecall's record
     */
    static String of(NodeDocument node, JsonNode metadata, Map<Key.Taint, Change> taints, Set<Key> unchanged) {
        JsonPatch patch = new JsonPatch(node);
        patch.test("/metadata/uid", node.metadata().get("uid"));
        // Once it is set, a providerID never changes.
        if (!node.spec().has("providerID")) {
            patch.test("/spec/providerID", null);
        }
        Stream.concat(RECORD.stream(), unchanged.stream())
                .map(patch::pointerTo)
                .distinct()
                .forEach(patch::testUnchanged);
        List.of("labels", "annotations").forEach(section -> patch.merge(section, metadata.path(section)));
        patch.change(taints);
        return escapedAsGoDoes(Json.write(patch.operations));
    }

    /** Where the key is or would be, or else the section that the Node lacks altogether. */
    private String pointerTo(Key key) {
        return switch (key) {
            case Key.Label _ -> pointerTo("labels", key.name());
            case Key.Annotation _ -> pointerTo("annotations", key.name());
            case Key.Taint _ -> TAINTS;
        };
    }

    private String pointerTo(String section, String name) {
        return node.metadata().has(section) ? pointer(section, name) : "/metadata/" + section;
    }

    private static String pointer(String section, String name) {
        return JsonPointer.compile("/metadata/" + section).appendProperty(name).toString();
    }

    private void testUnchanged(String pointer) {
        ObjectNode copy = Json.object().set("metadata", node.metadata()).set("spec", node.spec());
        test(pointer, copy.at(pointer).isMissingNode() ? null : copy.at(pointer));
    }

    private void merge(String section, JsonNode values) {
        if (!values.isEmpty() && !node.metadata().has(section)) {
            operation("add", "/metadata/" + section).putObject("value");
        }
        for (Map.Entry<String, JsonNode> entry : values.properties()) {
            // Removing a key that is not there would fail, so it is added first.
            operation("add", pointer(section, entry.getKey()))
                    .put("value", entry.getValue().stringValue(""));
            if (entry.getValue().isNull()) {
                operation("remove", pointer(section, entry.getKey()));
            }
        }
    }

    /** Each taint is changed in its place, from the last to the first, so that others' taints may come and go behind them. */
    private void change(Map<Key.Taint, Change> changes) {
        Map<Key.Taint, Change> left = new LinkedHashMap<>(changes);
        for (int i = node.taints().size() - 1; i >= 0; i--) {
            JsonNode taint = node.taints().get(i);
            Change change = NodeDocument.keyOf(taint).map(left::remove).orElse(null);
            if (change != null) {
                String place = TAINTS + "/" + i;
                test(place, taint);
                if (change.after() == null) {
                    operation("remove", place);
                } else {
                    operation("add", place + "/value").put("value", change.after());
                }
            }
        }
        left.values().removeIf(change -> change.after() == null);
        if (!left.isEmpty() && !node.spec().has("taints")) {
            test(TAINTS, null);
            operation("add", TAINTS).putArray("value");
        }
        left.forEach((taint, change) -> operation("add", TAINTS + "/-").set("value", NodePatch.json(taint, change)));
    }

    /** The apiserver takes null to mean that the field is absent. */
    private void test(String pointer, @Nullable JsonNode value) {
        operation("test", pointer).set("value", value);
    }

    private ObjectNode operation(String name, String pointer) {
        return operations.addObject().put("op", name).put("path", pointer);
    }

    /** The apiserver tests a string by comparing its JSON text with Go's, which escapes these characters. */
    private static String escapedAsGoDoes(String json) {
        return Pattern.compile("[<>&\\u2028\\u2029]")
                .matcher(json)
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }
}
