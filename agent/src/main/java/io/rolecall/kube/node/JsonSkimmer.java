package io.rolecall.kube.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.json.Json;
import io.rolecall.kube.client.Models;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads JSON of any size in bounded memory. It builds only the parts that a {@link JsonShape} asks for, and skips the rest. Its
 * methods throw Jackson's unchecked exceptions. For one thread only.
 */
final class JsonSkimmer implements AutoCloseable {
    /** Roughly how much of the heap one value may take. A real Node takes a hundredth of this. */
    static final int MAX_MEBIBYTES = 3;

    private static final int BYTES_FOR_EACH_VALUE = 100;

    /** Jackson would otherwise remember every name that it has seen, and a kubelet can choose names of a megabyte each. */
    private static final JsonFactory STREAMS = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(Models.anythingThatIsStored())
            .build();

    /** What was kept of a value. If {@code isComplete} is false, the wanted parts were too large and only the first are there. */
    record Kept(JsonNode value, boolean isComplete) {}

    private final JsonParser parser;

    /** What is left of the memory for the value that is being read. */
    private long room;

    JsonSkimmer(InputStream in) {
        parser = STREAMS.createParser(ObjectReadContext.empty(), new InputStreamReader(in, UTF_8));
    }

    /** Moves into the next object of the input, or of the list that is being read. False at the end of either. */
    boolean nextObject() {
        JsonToken token = parser.nextToken();
        if (token != null && token != JsonToken.START_OBJECT && token != JsonToken.END_ARRAY) {
            throw new StreamReadException(parser, "an object was expected");
        }
        return token == JsonToken.START_OBJECT;
    }

    /** Moves into the object that the input must consist of. */
    void firstObject() {
        if (!nextObject()) {
            throw new StreamReadException(parser, "an object was expected");
        }
    }

    /** Makes sure that nothing follows what has been read. */
    void end() {
        if (parser.nextToken() != null) {
            throw new StreamReadException(parser, "more follows the value");
        }
    }

    /** Moves to the value of the object's next field, and gives its name; null at the end of the object. */
    @Nullable
    String nextField() {
        String name = parser.nextName();
        if (name != null) {
            parser.nextToken();
        }
        return name;
    }

    boolean isAtList() {
        return parser.currentToken() == JsonToken.START_ARRAY;
    }

    /** Reads the value that has been moved to. */
    Kept read(JsonShape shape) {
        room = MAX_MEBIBYTES * 1024L * 1024;
        JsonNode value = read(shape, 0);
        return new Kept(value, room >= 0);
    }

    void skip() {
        parser.skipChildren();
    }

    private JsonNode read(JsonShape shape, int depth) {
        long before = room;
        room = depth > Json.MAX_DEPTH ? -1 : room - BYTES_FOR_EACH_VALUE;
        JsonNode value = switch (parser.currentToken()) {
            case START_OBJECT -> readObject(shape, depth);
            case START_ARRAY -> readList(shape, depth);
            default -> scalar(parser);
        };
        room = shape.expendable() ? before : room - value.stringValue("").length();
        return value;
    }

    private JsonNode readObject(JsonShape shape, int depth) {
        ObjectNode object = Json.object();
        for (String name = nextField(); name != null; name = nextField()) {
            JsonShape inner = shape.field(name);
            if (inner == null || room < 0) {
                skip();
            } else {
                room -= name.length();
                object.set(name, read(inner, depth + 1));
            }
        }
        return object;
    }

    private JsonNode readList(JsonShape shape, int depth) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        JsonShape items = new JsonShape(shape.fields(), shape.otherFields(), shape.whole(), false);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (room < 0) {
                skip();
            } else {
                list.add(read(items, depth + 1));
            }
        }
        return list;
    }

    @Override
    public void close() {
        parser.close();
    }

    private static JsonNode scalar(JsonParser parser) {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> JsonNodeFactory.instance.stringNode(parser.getString());
            case VALUE_TRUE, VALUE_FALSE -> JsonNodeFactory.instance.booleanNode(parser.getBooleanValue());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.INT
                        ? JsonNodeFactory.instance.numberNode(parser.getIntValue())
                        : JsonNodeFactory.instance.numberNode(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> JsonNodeFactory.instance.numberNode(parser.getDoubleValue());
            default -> JsonNodeFactory.instance.nullNode();
        };
    }
}
