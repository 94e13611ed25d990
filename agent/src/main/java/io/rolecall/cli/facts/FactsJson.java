package io.rolecall.cli.facts;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One machine's facts as {@code facts -o json} prints them, and as a snapshot of the fleet holds them. */
public final class FactsJson {
    static final String WITHHELD = "withheldTags";

    private static final String ORIGIN = "the snapshot";

    private FactsJson() {}

    public static Map<String, String> metadata(Facts facts) {
        Map<String, String> fields = new LinkedHashMap<>();
        Machine.FIELDS.forEach(field ->
                facts.metadata(field).known().flatMap(value -> value).ifPresent(value -> fields.put(field, value)));
        return fields;
    }

    public static ObjectNode write(ShownFacts shown, ObjectNode root) {
        Facts facts = shown.facts();
        root.put("cloud", facts.cloud().map(Cloud::id).orElse(null));
        metadata(facts).forEach(root.putObject("metadata")::put);
        facts.warming().known().ifPresent(warming -> root.put("warming", warming));
        facts.tags().known().ifPresent(tags -> tags.byName().forEach(root.putObject("tags")::put));
        facts.groupTags().known().ifPresent(tags -> tags.byName().forEach(root.putObject("groupTags")::put));
        if (!shown.withheld().isEmpty()) {
            shown.withheld().forEach(root.putArray(WITHHELD)::add);
        }
        ArrayNode sources = root.putArray("sources");
        for (Source source : Source.values()) {
            ObjectNode entry = sources.addObject().put("source", source.id());
            switch (facts.reading(source)) {
                case Reading.Known<?> known -> entry.put("from", known.origin());
                case Reading.Unknown<?> unknown -> entry.put("error", unknown.reason());
            }
        }
        return root;
    }

    /**
     * What could not be read when the snapshot was taken is still unknown. So are tags that are simply left out, while any
     * other member may be left out of an entry that someone has written.
     *
     * @param otherwise the cloud, if the entry names none
     * @throws IllegalArgumentException with the member that is wrong
     */
    static Facts read(JsonNode entry, Optional<Cloud> otherwise) {
        Map<String, String> metadata = strings(entry, "metadata");
        String named =
                entry.hasNonNull("cloud") ? entry.path("cloud").asString("?") : metadata.getOrDefault("cloud", "");
        Optional<Cloud> cloud = named.isEmpty()
                ? otherwise
                : Optional.of(Cloud.of(named)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "cloud is " + Text.quote(named) + "; use " + Cloud.choices())));
        if (entry.has("warming") && !entry.path("warming").isBoolean()) {
            throw new IllegalArgumentException("warming must be true or false");
        }
        Map<String, String> errors = new HashMap<>();
        if (!entry.hasNonNull("tags")) {
            errors.put(Source.TAGS.id(), "the snapshot has no tags for this Node");
        }
        entry.path("sources")
                .valueStream()
                .filter(source -> source.has("error"))
                .forEach(source -> errors.put(Json.text(source, "source"), Json.text(source, "error")));
        Cloud spelling = cloud.orElse(Cloud.NONE);
        return new Facts(
                cloud,
                reading(Source.METADATA, errors, new Machine(metadata, "", Optional.empty())),
                reading(Source.WARM_POOL, errors, entry.path("warming").booleanValue(false)),
                reading(Source.TAGS, errors, Tags.of(spelling, strings(entry, "tags"))),
                reading(Source.GROUP, errors, Optional.ofNullable(metadata.get("group"))),
                reading(Source.GROUP_TAGS, errors, Tags.of(spelling, strings(entry, "groupTags"))));
    }

    private static <T> Reading<T> reading(Source source, Map<String, String> errors, T value) {
        String error = errors.get(source.id());
        return error == null ? new Reading.Known<>(value, ORIGIN) : Reading.failed(source, error);
    }

    private static Map<String, String> strings(JsonNode entry, String member) {
        JsonNode object = entry.path(member);
        Map<String, String> strings = Json.strings(object);
        if (entry.hasNonNull(member) && (!object.isObject() || strings.size() != object.size())) {
            throw new IllegalArgumentException(member + " must be an object whose values are all strings");
        }
        return strings;
    }
}
