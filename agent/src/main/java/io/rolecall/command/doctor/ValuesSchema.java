package io.rolecall.command.doctor;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.process.UsageException;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Finds the misspelt names and the misplaced maps and lists in a values file, which Helm would refuse by the chart's schema. */
record ValuesSchema(Path file) {
    void check(JsonNode values, JsonNode schema) {
        check("", values, schema);
    }

    private void check(String prefix, JsonNode map, JsonNode schema) {
        JsonNode known = schema.path("properties");
        for (Map.Entry<String, JsonNode> field : map.properties()) {
            String name = prefix + field.getKey();
            JsonNode value = field.getValue();
            JsonNode wanted = known.path(field.getKey());
            // Null takes a default away, and the rules have been checked by their own reader.
            if (value.isNull() || name.equals("config")) {
                continue;
            }
            if (wanted.isMissingNode() && !schema.path("additionalProperties").booleanValue(true)) {
                throw new UsageException(file + ": the chart has no value " + Text.quote(name) + "; "
                        + Spelling.suggest(field.getKey(), known.propertyNames()));
            }
            String kind = describe(value.isObject() ? "object" : value.isArray() ? "array" : "string");
            if (wanted.has("type") && !describe(Json.text(wanted, "type")).equals(kind)) {
                throw new UsageException(
                        file + ": " + name + " is " + kind + ", but must be " + describe(Json.text(wanted, "type")));
            }
            check(name + ".", value, wanted);
        }
    }

    private static String describe(String type) {
        return switch (type) {
            case "object" -> "a map";
            case "array" -> "a list";
            default -> "a single value";
        };
    }
}
