package io.rolecall.config.yaml;

import io.rolecall.json.Json;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A file's content, under the name that errors give it. Reading throws {@link InvalidFileException}. */
public final class YamlFile {
    private final byte[] content;
    private final Diagnostics diagnostics;

    public YamlFile(String name, byte[] content) {
        this.content = content;
        this.diagnostics = new Diagnostics(name);
    }

    public static YamlFile read(Path file) {
        return new YamlFile(file.toString(), TextFile.read(file));
    }

    /** The file's map, with every scalar as a string, except below a key {@code extension}, whose content is another program's. */
    public static ObjectNode load(Path path) {
        YamlFile file = read(path);
        return file.toMap(file.document("the file is empty"));
    }

    /** Like {@link #load}, but a file that has nothing except comments gives an empty map. */
    public static ObjectNode loadOrEmpty(Path path) {
        YamlFile file = read(path);
        return file.parse(false).map(file::toMap).orElseGet(Json::object);
    }

    /** The file's map as Helm reads it, with booleans and numbers. It is empty if the file has no map. */
    public ObjectNode typedAsHelm() {
        return documentAsHelm()
                .map(document -> toJson(document, true))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .orElseGet(Json::object);
    }

    private ObjectNode toMap(Yaml document) {
        diagnostics.throwIfErrors();
        if (toJson(document, false) instanceof ObjectNode object) {
            return object;
        }
        throw diagnostics.fatal(document.at(), "the file holds " + document.describe() + " where a map is expected");
    }

    /** Its one document. Errors that reading can go on from, such as a duplicate key, are left in the diagnostics. */
    public Yaml document(String errorIfEmpty) {
        return parse(false).orElseThrow(() -> diagnostics.fatal(Position.START, errorIfEmpty));
    }

    /** Its one document, if it has any, with merges and tags read as Helm reads them. Scalars are still as typed. */
    public Optional<Yaml> documentAsHelm() {
        return parse(true);
    }

    private Optional<Yaml> parse(boolean asHelm) {
        return YamlReader.read(TextFile.decode(content, diagnostics), asHelm, diagnostics);
    }

    public Diagnostics diagnostics() {
        return diagnostics;
    }

    private static JsonNode toJson(Yaml value, boolean withTypes) {
        ObjectNode object = Json.object();
        return switch (value) {
            case Yaml.Scalar scalar ->
                scalar.isNull()
                        ? object.nullNode()
                        : withTypes && !scalar.quoted()
                                ? Yaml11.asJson(scalar.text())
                                : object.stringNode(scalar.text());
            case Yaml.Sequence list ->
                object.arrayNode()
                        .addAll(list.items().stream()
                                .map(item -> toJson(item, withTypes))
                                .toList());
            case Yaml.Mapping mapping -> {
                mapping.fields()
                        .forEach((name, field) -> object.set(
                                name,
                                toJson(
                                        field.value(),
                                        withTypes
                                                || (name.equals("extension")
                                                        && !(field.value() instanceof Yaml.Scalar)))));
                yield object;
            }
        };
    }
}
