package io.rolecall.kube.node;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.json.Json;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The member {@code history} of the state annotation, and the label that says that a Node counts against the budget. */
final class HistoryCodec {
    static final InstallationSection<History> SECTION =
            new InstallationSection<>("history", HistoryCodec::history, HistoryCodec::json);

    private HistoryCodec() {}

    static Optional<Instant> readLabel(@Nullable String value) {
        return value != null && value.matches("[0-9]{1,12}")
                ? Optional.of(Instant.ofEpochSecond(Long.parseLong(value)))
                : Optional.empty();
    }

    static @Nullable String label(Optional<Instant> time) {
        return time.map(present -> String.valueOf(present.getEpochSecond())).orElse(null);
    }

    private static ObjectNode json(History history) {
        ObjectNode json = Json.object().put("inService", history.inService());
        history.lastChange().ifPresent(last -> {
            ObjectNode record = json.putObject("lastChange")
                    .put("time", last.time().toString())
                    .put("approved", last.approved());
            ChangesCodec.put(record, last.changes());
            if (last.unlisted() > 0) {
                record.put("unlisted", last.unlisted());
            }
        });
        history.lastDisruption().ifPresent(time -> json.put("lastDisruption", time.toString()));
        history.counted()
                .forEach(change -> json.withArrayProperty("counted")
                        .addObject()
                        .put("time", change.time().toString())
                        .put("fingerprint", HexFormat.of().toHexDigits(change.fingerprint())));
        if (history.cameGated()) {
            json.put("cameGated", true);
        }
        history.inherited().stream()
                .sorted()
                .forEach(key -> json.withArrayProperty("inherited").add(key.listId()));
        return json;
    }

    /** A part that is damaged is left out. A Node is in service unless its record plainly says otherwise. */
    private static Optional<History> history(JsonNode stored) {
        if (!stored.isObject()) {
            return Optional.empty();
        }
        return Optional.of(new History(
                stored.path("inService").booleanValue(true),
                lastChange(stored.path("lastChange")),
                time(stored, "lastDisruption"),
                stored.path("counted")
                        .valueStream()
                        .flatMap(change -> counted(change).stream())
                        .toList(),
                stored.path("cameGated").booleanValue(false),
                stored.path("inherited")
                        .valueStream()
                        .flatMap(key -> Key.parse(key.stringValue("")).stream())
                        .collect(toSet())));
    }

    private static Optional<History.LastChange> lastChange(JsonNode stored) {
        return time(stored, "time")
                .flatMap(time -> ChangesCodec.read(stored)
                        .map(changes -> new History.LastChange(
                                time,
                                stored.path("approved").booleanValue(false),
                                changes,
                                Math.max(0, stored.path("unlisted").intValue(0)))));
    }

    private static Optional<History.Counted> counted(JsonNode stored) {
        String fingerprint = Json.text(stored, "fingerprint");
        return fingerprint.matches("[0-9a-f]{16}")
                ? time(stored, "time")
                        .map(time -> new History.Counted(time, HexFormat.fromHexDigitsToLong(fingerprint)))
                : Optional.empty();
    }

    /** Only a time that the label could hold, so that no arithmetic on it overflows. */
    private static Optional<Instant> time(JsonNode stored, String field) {
        return readLabel(label(Json.time(stored, field)));
    }
}
