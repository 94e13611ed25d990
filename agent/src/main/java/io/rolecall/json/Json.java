package io.rolecall.json;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.JsonPointerBasedFilter;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON as trees. Nothing is bound to classes, so a field that this version does not know passes through unharmed. */
public final class Json {
    /** Far beyond any Kubernetes object, and well within the stack. */
    public static final int MAX_DEPTH = 100;

    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build());

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** The object in the text; empty if the text is anything else. */
    public static Optional<ObjectNode> parseObject(String text) {
        try {
            return MAPPER.readTree(text) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    /**
     * Reads a file that is mostly one long list, and hands over the items one at a time. The message of a failure quotes none of the content.
     *
     * @return whether the file is an object in which this field is a list
     */
    public static boolean readItems(InputStream in, String field, Consumer<JsonNode> items) throws IOException {
        ObjectReader trees = MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser parser = trees.createParser(in)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            boolean found = false;
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && name.equals(field)) {
                    found = true;
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        items.accept(trees.readTree(parser));
                    }
                } else {
                    parser.skipChildren();
                }
            }
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "more follows the value");
            }
            return found;
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            throw new IOException(
                    "it is not valid JSON" + (at == null || at.getLineNr() < 1 ? "" : " at line " + at.getLineNr()));
        }
    }

    public static String write(JsonNode node) {
        return MAPPER.writeValueAsString(node);
    }

    /** On one line and in ASCII, so that no value can drive the terminal that shows it. */
    public static String ascii(JsonNode node) {
        return escapingDelete(
                MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(node));
    }

    /** Indented and in ASCII, so that no value can drive the terminal that shows it. */
    public static String pretty(JsonNode node) {
        return escapingDelete(MAPPER.writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(node));
    }

    /** Delete is the one control character that Jackson counts as plain ASCII. */
    private static String escapingDelete(String json) {
        return json.replace("\177", "\\u007F");
    }

    /** Applies a JSON merge patch (RFC 7386) to an object, as the apiserver does. */
    public static void merge(ObjectNode target, JsonNode patch) {
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            if (field.getValue().isNull()) {
                target.remove(field.getKey());
            } else if (field.getValue().isObject()) {
                merge(
                        target.get(field.getKey()) instanceof ObjectNode inner
                                ? inner
                                : target.putObject(field.getKey()),
                        field.getValue());
            } else {
                target.set(field.getKey(), field.getValue());
            }
        }
    }

    /** The string in a field; empty if the field is absent or not a string. */
    public static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        return value.isString() ? value.stringValue() : "";
    }

    /** The string in one field of the object in a stream. The rest is read but not kept. */
    public static String textInStream(InputStream in, String field) {
        String text = "";
        try (JsonParser parser = new FilteringParserDelegate(
                MAPPER.createParser(in),
                new JsonPointerBasedFilter("/" + field),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                true)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                text = token == JsonToken.VALUE_STRING ? parser.getString() : text;
            }
        }
        return text;
    }

    /** The fields of an object that hold strings. */
    public static Map<String, String> strings(JsonNode object) {
        Map<String, String> strings = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (field.getValue().isString()) {
                strings.put(field.getKey(), field.getValue().stringValue());
            }
        }
        return strings;
    }

    /** The RFC 3339 time in a field. */
    public static Optional<Instant> time(JsonNode parent, String field) {
        try {
            // RFC 3339 has no sign before the year. Java's form has, and reaches times to which nothing can be added.
            return Optional.of(text(parent, field))
                    .filter(text -> !text.startsWith("+") && !text.startsWith("-"))
                    .map(Instant::parse);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
