package io.rolecall.command.plan;

import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.node.NodeState;
import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.process.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Node as {@code kubectl get node -o yaml} or {@code -o json} saved it. */
public final class NodeFile {
    private NodeFile() {}

    /** With no name, kubectl prints a list. Then it must hold one Node, or {@code name} must pick one. */
    public static NodeState load(Path file, Optional<String> name) {
        ObjectNode root = YamlFile.load(file);
        List<JsonNode> all =
                root.path("items").isArray() ? root.path("items").valueStream().toList() : List.of(root);
        List<JsonNode> chosen = all.size() == 1
                ? all
                : all.stream()
                        .filter(item -> name.map(Json.text(item.path("metadata"), "name")::equals)
                                .orElse(true))
                        .toList();
        if (chosen.size() != 1) {
            throw new UsageException(file + " holds " + all.size() + " Nodes; choose one of them with --node");
        }
        String kind = Json.text(chosen.getFirst(), "kind");
        NodeState node = new NodeDocument(chosen.getFirst()).state();
        if (!List.of("Node", "").contains(kind) || node.name().isEmpty()) {
            throw new UsageException(
                    file + " does not hold a Node with a name; save one with: kubectl get node NAME -o yaml");
        }
        return node;
    }
}
