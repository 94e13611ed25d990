package io.rolecall.core.plan;

import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Node as JSON, to which the agent's real patches are applied by the rules of a merge patch. */
final class NodeModel {
    final ObjectNode json;

    NodeModel(ObjectNode json) {
        this.json = json;
    }

    NodeDocument document() {
        return new NodeDocument(json.deepCopy());
    }

    /** Tells whether the plan took a write. */
    boolean apply(Plan plan) {
        Optional<NodePatch> patch = NodePatch.of(document(), plan);
        patch.ifPresent(write -> Json.merge(json, Json.parseObject(write.json()).orElseThrow()));
        return patch.isPresent();
    }

    ObjectNode labels() {
        return json.withObjectProperty("metadata").withObjectProperty("labels");
    }

    ObjectNode annotations() {
        return json.withObjectProperty("metadata").withObjectProperty("annotations");
    }

    ArrayNode taints() {
        return json.withObjectProperty("spec").withArrayProperty("taints");
    }
}
