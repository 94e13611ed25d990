package io.rolecall.config.yaml;

import io.rolecall.core.Text;
import java.util.List;
import java.util.Map;

/** A YAML value that knows its place in the file. Scalars stay text as typed, so {@code 1.10} is not {@code 1.1}. */
public sealed interface Yaml {

    Position at();

    record Scalar(Position at, String text, boolean quoted) implements Yaml {}

    record Sequence(Position at, List<Yaml> items) implements Yaml {}

    record Mapping(Position at, Map<String, Field> fields) implements Yaml {}

    /** One entry of a mapping; {@code at} and {@code quoted} describe its key. */
    record Field(Position at, String name, Yaml value, boolean quoted) {}

    /** Whether nothing was written, or YAML's word for nothing. */
    default boolean isNull() {
        return this instanceof Scalar scalar
                && !scalar.quoted()
                && List.of("", "~", "null").contains(scalar.text());
    }

    default String describe() {
        return switch (this) {
            case Scalar scalar -> scalar.text().isEmpty() ? "empty" : Text.quote(scalar.text());
            case Sequence _ -> "a list";
            case Mapping _ -> "a map";
        };
    }
}
