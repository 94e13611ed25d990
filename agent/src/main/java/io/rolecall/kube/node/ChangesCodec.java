package io.rolecall.kube.node;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The member {@code changes} of a record in the state annotation. */
final class ChangesCodec {
    private static final int MAX_TEXT = 400;

    private ChangesCodec() {}

    static void put(ObjectNode record, List<Change> changes) {
        ArrayNode list = record.putArray("changes");
        changes.forEach(change -> list.addObject()
                .put("key", change.key().listId())
                .put("before", change.before())
                .put("after", change.after())
                .put("rule", change.rule())
                .put("cause", change.cause()));
    }

    /** Empty if any of them is damaged. */
    static Optional<List<Change>> read(JsonNode record) {
        List<Change> changes = record.path("changes")
                .valueStream()
                .flatMap(change -> change(change).stream())
                .toList();
        return changes.size() == record.path("changes").size() ? Optional.of(changes) : Optional.empty();
    }

    /** A text for people, made safe to print. */
    static String text(JsonNode stored, String field) {
        return Text.abbreviate(Text.printable(Json.text(stored, field)), MAX_TEXT);
    }

    private static Optional<Change> change(JsonNode stored) {
        return Key.parse(Json.text(stored, "key"))
                .filter(key -> LedgerCodec.isValueOrNull(key.kind(), stored.path("before"))
                        && LedgerCodec.isValueOrNull(key.kind(), stored.path("after")))
                .map(key -> new Change(
                        key,
                        stored.path("before").stringValue(null),
                        stored.path("after").stringValue(null),
                        text(stored, "rule"),
                        text(stored, "cause")));
    }
}
