package io.rolecall.command.plan;

import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.node.NodeState;
import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.process.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Node as {@code kubectl get node -o yaml} or {@code -o json} saved it. */
public final class NodeFile {
    private NodeFile() {}

    /** With no name, kubectl prints a list, which may hold other kinds too. It must hold one Node, or {@code name} must pick one. */
    public static NodeState load(Path file, Optional<String> name) {
        ObjectNode root = YamlFile.load(file);
        // The items of a NodeList may leave their kind out, and so may those of any other kind's list.
        boolean mayLackKind = List.of("NodeList", "List", "").contains(Json.text(root, "kind"));
        List<JsonNode> all = (root.path("items").isArray()
                        ? root.path("items").valueStream()
                        : Stream.<JsonNode>of(root))
                .filter(item -> Json.text(item, "kind").equals("Node") || (mayLackKind && !item.has("kind")))
                .filter(item -> !nameOf(item).isEmpty())
                .toList();
        if (all.isEmpty()) {
            throw new UsageException(
                    file + " does not hold a Node with a name; save one with: kubectl get node NAME -o yaml");
        }
        List<JsonNode> chosen = all.size() == 1
                ? all
                : all.stream()
                        .filter(item -> name.map(nameOf(item)::equals).orElse(true))
                        .toList();
        if (chosen.size() != 1) {
            throw new UsageException(file + " holds " + all.size() + " Nodes; choose one of them with --node");
        }
        return new NodeDocument(chosen.getFirst()).state();
    }

    private static String nameOf(JsonNode item) {
        return Json.text(item.path("metadata"), "name");
    }
}
