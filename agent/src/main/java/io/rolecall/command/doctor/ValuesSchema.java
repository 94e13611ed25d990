package io.rolecall.command.doctor;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.process.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Checks a values file against the chart's schema, as Helm would. It knows only the keywords that the schema has, which lets it
 * suggest the name that was meant. A test compares it with Helm.
 */
record ValuesSchema(Path file) {
    private static final Map<String, String> TYPES = Map.ofEntries(
            entry("object", "a map"),
            entry("array", "a list"),
            entry("string", "text"),
            entry("integer", "a whole number"),
            entry("number", "a number"),
            entry("boolean", "true or false"),
            entry("null", "empty"));

    /** Like Helm, this takes the values once they have been laid over the chart's defaults. */
    void check(JsonNode values, JsonNode schema) {
        checkFields("", values, schema);
    }

    private void check(String name, JsonNode value, JsonNode schema) {
        List<String> types = texts(schema.path("type"));
        if (!types.isEmpty() && types.stream().noneMatch(type -> isOfType(value, type))) {
            throw refusal(name, value, "be " + types.stream().map(TYPES::get).collect(joining(" or ")));
        }
        List<JsonNode> choices = schema.has("const")
                ? List.of(schema.path("const"))
                : schema.path("enum").valueStream().toList();
        if (!choices.isEmpty() && !choices.contains(value)) {
            throw refusal(
                    name,
                    value,
                    "be " + choices.stream().map(JsonNode::toString).collect(joining(" or ")));
        }
        if (value.isString()
                && !Pattern.compile(Json.text(schema, "pattern"))
                        .matcher(value.stringValue())
                        .find()) {
            throw refusal(name, value, "match " + Json.text(schema, "pattern"));
        }
        if (value.isString()
                && value.stringValue().length() < schema.path("minLength").intValue(0)) {
            throw refusal(name, value, "be longer");
        }
        if (value.isNumber() && value.doubleValue() < schema.path("minimum").doubleValue(Double.NEGATIVE_INFINITY)) {
            throw refusal(name, value, "be at least " + schema.path("minimum"));
        }
        if (value.isNumber() && value.doubleValue() > schema.path("maximum").doubleValue(Double.POSITIVE_INFINITY)) {
            throw refusal(name, value, "be at most " + schema.path("maximum"));
        }
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            check(name + "[" + i + "]", value.get(i), schema.path("items"));
        }
        if (value.isObject()) {
            checkFields(name + ".", value, schema);
        }
    }

    private void checkFields(String prefix, JsonNode map, JsonNode schema) {
        JsonNode known = schema.path("properties");
        JsonNode others = schema.path("additionalProperties");
        for (Map.Entry<String, JsonNode> field : map.properties()) {
            String name = prefix + field.getKey();
            if (!known.has(field.getKey()) && !others.booleanValue(true)) {
                throw new UsageException(file + ": the chart has no value " + Text.quote(name) + "; "
                        + Spelling.suggest(field.getKey(), known.propertyNames()));
            }
            // The rules have been checked by their own reader.
            if (!name.equals("config") && !field.getValue().isNull()) {
                check(name, field.getValue(), known.has(field.getKey()) ? known.path(field.getKey()) : others);
            }
        }
        for (String required : texts(schema.path("required"))) {
            if (!map.hasNonNull(required)) {
                throw new UsageException(file + ": the chart needs the value " + prefix + required);
            }
        }
    }

    private static boolean isOfType(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "string" -> value.isString();
            case "integer" -> value.isNumber() && value.canConvertToExactIntegral();
            case "number" -> value.isNumber();
            case "boolean" -> value.isBoolean();
            default -> value.isNull();
        };
    }

    private static List<String> texts(JsonNode oneOrMore) {
        return oneOrMore.isString()
                ? List.of(oneOrMore.stringValue())
                : oneOrMore.valueStream().map(JsonNode::asString).toList();
    }

    private UsageException refusal(String name, JsonNode value, String must) {
        String given = value.isObject()
                ? "a map"
                : value.isArray() ? "a list" : Text.abbreviate(Text.printable(value.toString()), 80);
        return new UsageException(file + ": " + name + " is " + given + ", but must " + must);
    }
}
