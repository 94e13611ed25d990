package io.rolecall.lab.it;

import io.rolecall.config.yaml.YamlFile;
import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The chart as {@code helm template} renders it, which is also how Argo CD does. */
final class Chart {
    static final Path PATH = Project.path("manifests/chart");

    private Chart() {}

    static Shell.Result template(String... arguments) {
        return Shell.run(
                Shell.concat(List.of(Project.tool("helm"), "template", "rolecall", PATH.toString()), arguments));
    }

    /** The flag for a values file with this text. Helm reads a number there in another way than in {@code --set}. */
    static String values(String yaml) {
        return "--values=" + Scratch.file("values.yaml", yaml);
    }

    static List<JsonNode> objects(String manifests) {
        return Stream.of(manifests.split("(?m)^---\n"))
                .filter(text -> text.lines().anyMatch(line -> line.startsWith("kind: ")))
                .<JsonNode>map(text -> YamlFile.load(Scratch.file("object.yaml", text)))
                .toList();
    }

    /** The first object of this kind. */
    static JsonNode object(String kind, String... arguments) {
        return objects(template(arguments).check()).stream()
                .filter(object -> Json.text(object, "kind").equals(kind))
                .findFirst()
                .orElseThrow();
    }
}
