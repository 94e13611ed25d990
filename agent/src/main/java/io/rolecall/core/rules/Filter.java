package io.rolecall.core.rules;

import io.rolecall.core.Text;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One step of a placeholder, such as {@code slug} in {@code $(tags.team|slug)}. */
public sealed interface Filter {
    /** Makes any text a valid label value. */
    record Slug() implements Filter {}

    record Lower() implements Filter {}

    record Trim() implements Filter {}

    record TrimPrefix(String prefix) implements Filter {}

    record TrimSuffix(String suffix) implements Filter {}

    /** Looks the value up in one of the file's maps. A value with no entry becomes absent. */
    record Lookup(String mapName, Map<String, String> entries) implements Filter {}

    /** Stands in for an absent or empty value. */
    record Default(String text) implements Filter {}

    /** Makes several values of one, each of which goes through the later filters. */
    record Split() implements Filter {}

    /** What becomes of one value, which is empty if it is absent. Only {@link Split} gives more than one result. */
    default List<Optional<String>> apply(Optional<String> value) {
        return switch (this) {
            case Slug _ -> List.of(value.map(Syntax::slug));
            case Lower _ -> List.of(value.map(text -> text.toLowerCase(Locale.ROOT)));
            case Trim _ -> List.of(value.map(String::strip));
            case TrimPrefix(String prefix) ->
                List.of(value.map(text -> text.startsWith(prefix) ? text.substring(prefix.length()) : text));
            case TrimSuffix(String suffix) ->
                List.of(value.map(
                        text -> text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text));
            case Lookup lookup -> List.of(value.map(lookup.entries()::get));
            case Default(String fallback) ->
                List.of(value.filter(text -> !text.isEmpty()).or(() -> Optional.of(fallback)));
            case Split _ -> {
                List<String> parts = Text.pieces(value.orElse(""), Roles.SEPARATORS);
                yield parts.isEmpty()
                        ? List.of(value.map(_ -> ""))
                        : parts.stream().map(Optional::of).toList();
            }
        };
    }
}
