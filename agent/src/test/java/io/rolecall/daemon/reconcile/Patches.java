package io.rolecall.daemon.reconcile;

import io.rolecall.json.Json;
import io.rolecall.kube.node.NodePatch;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies both kinds of patch that Rolecall sends, for the stand-in of the apiserver. */
final class Patches {
    private Patches() {}

    /** False if the patch does not fit this version of the Node, which may then be half changed. */
    static boolean apply(NodePatch patch, ObjectNode node) {
        JsonNode body = Json.parseObject("{\"body\": " + patch.json() + "}")
                .orElseThrow()
                .path("body");
        if (body.isArray()) {
            return body.valueStream().allMatch(operation -> apply(operation, node));
        }
        JsonNode version = body.at("/metadata/resourceVersion");
        boolean fits = version.isMissingNode() || version.equals(node.at("/metadata/resourceVersion"));
        Json.merge(node, body);
        return fits;
    }

    private static boolean apply(JsonNode operation, ObjectNode node) {
        JsonPointer path = JsonPointer.compile(Json.text(operation, "path"));
        JsonNode value = operation.path("value");
        String kind = Json.text(operation, "op");
        if (kind.equals("test")) {
            return value.isNull()
                    ? node.at(path).isMissingNode()
                    : node.at(path).equals(value);
        }
        switch (node.at(path.head())) {
            case ArrayNode list when kind.equals("add") -> list.add(value);
            case ArrayNode list -> list.remove(path.last().getMatchingIndex());
            case ObjectNode object
            when kind.equals("add") -> object.set(path.last().getMatchingProperty(), value);
            case ObjectNode object -> object.remove(path.last().getMatchingProperty());
            default -> throw new AssertionError("no parent for " + operation);
        }
        return true;
    }
}
