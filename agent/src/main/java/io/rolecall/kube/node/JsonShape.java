package io.rolecall.kube.node;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a JSON value are wanted. A list has the shape of its items.
 *
 * @param fields the shapes of the fields that are wanted by name
 * @param otherFields the shape of any other field; null if those are not wanted
 * @param whole whether everything in the value is wanted
 * @param expendable whether the value is only of use if it is small, so that a large one is cut short and no harm is done
 */
public record JsonShape(
        Map<String, JsonShape> fields, @Nullable JsonShape otherFields, boolean whole, boolean expendable) {
    static final JsonShape WHOLE = new JsonShape(Map.of(), null, true, false);

    /** Of an object, only that it is there. */
    static final JsonShape PRESENCE = new JsonShape(Map.of(), null, false, false);

    /** Of an object, only the names of its fields. */
    static final JsonShape NAMES = new JsonShape(Map.of(), PRESENCE, false, false);

    /** These fields, each of them whole. */
    static JsonShape of(String... names) {
        return new JsonShape(Stream.of(names).collect(toUnmodifiableMap(name -> name, _ -> WHOLE)), null, false, false);
    }

    static JsonShape of(String name, JsonShape inner) {
        return PRESENCE.and(name, inner);
    }

    JsonShape and(String name, JsonShape inner) {
        Map<String, JsonShape> more = new HashMap<>(fields);
        more.put(name, inner);
        return new JsonShape(Map.copyOf(more), otherFields, whole, expendable);
    }

    JsonShape asExpendable() {
        return new JsonShape(fields, otherFields, whole, true);
    }

    /** Null if the field is not wanted. */
    @Nullable
    JsonShape field(String name) {
        return whole ? WHOLE : fields.containsKey(name) ? fields.get(name) : otherFields;
    }
}
