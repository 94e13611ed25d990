package io.rolecall.kube.node;

import io.rolecall.core.node.Syntax;
import io.rolecall.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A member of the state annotation that has one record for each installation, under its name.
 *
 * @param decoder gives nothing for a record that is damaged
 */
record InstallationSection<T>(String name, Function<JsonNode, Optional<T>> decoder, Function<T, ObjectNode> encoder) {
    Map<String, T> read(JsonNode state) {
        Map<String, T> records = new HashMap<>();
        for (Map.Entry<String, JsonNode> field : state.path(name).properties()) {
            if (!field.getKey().isEmpty() && Syntax.isValue(field.getKey())) {
                decoder.apply(field.getValue()).ifPresent(record -> records.put(field.getKey(), record));
            }
        }
        return records;
    }

    /** A record that has not changed stays as it was stored, with whatever this version does not know. */
    void replace(ObjectNode state, Map<String, T> records) {
        ObjectNode all = Json.object();
        new TreeMap<>(records).forEach((installation, record) -> {
            JsonNode stored = state.path(name).path(installation);
            all.set(installation, decoder.apply(stored).equals(Optional.of(record)) ? stored : encoder.apply(record));
        });
        if (all.isEmpty()) {
            state.remove(name);
        } else {
            state.set(name, all);
        }
    }
}
