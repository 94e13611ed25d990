package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.config.yaml.Yaml11;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A map in the rules file, read field by field. A field that is wrong is reported and read as absent. */
final class Section {

    private final Position at;
    private final String name;
    private final Map<String, Yaml.Field> fields;
    private final Diagnostics diagnostics;

    /** {@code name} is what messages call it, such as {@code permit} or {@code rule "gpu"}. */
    Section(Yaml value, String name, Diagnostics diagnostics) {
        this.at = value.at();
        this.name = name;
        this.fields = value instanceof Yaml.Mapping mapping ? mapping.fields() : Map.of();
        this.diagnostics = diagnostics;
        if (!(value instanceof Yaml.Mapping) && !value.isNull()) {
            diagnostics.error(at, name + " is " + value.describe() + ", but must be a map of \"key: value\" entries");
        }
    }

    /** Reports each field that is not one of these. */
    Section allowing(List<String> known) {
        for (Yaml.Field field : fields.values()) {
            if (!known.contains(field.name())) {
                diagnostics.error(
                        field.at(),
                        "unknown field " + Text.quote(field.name()) + " in " + name + "; "
                                + Spelling.suggest(field.name(), known));
            }
        }
        return this;
    }

    /** Whether the field is there, or a misspelling of it that {@link #allowing} has reported. */
    boolean mentions(String field) {
        return fields.keySet().stream()
                .anyMatch(typed -> Spelling.closest(typed, List.of(field)).isPresent());
    }

    Collection<Yaml.Field> fields() {
        return fields.values();
    }

    /** The place of the field, or of the section if it has no such field. */
    Position at(String field) {
        return find(field).map(Yaml::at).orElse(at);
    }

    /** The field's value, even if nothing was written after its name. */
    Optional<Yaml> find(String field) {
        return Optional.ofNullable(fields.get(field)).map(Yaml.Field::value);
    }

    Section section(String field, String sectionName) {
        return new Section(find(field).orElse(new Yaml.Mapping(at, Map.of())), sectionName, diagnostics);
    }

    Optional<Yaml.Scalar> text(String field) {
        return find(field).flatMap(value -> scalar(value, field));
    }

    /** A list of texts, for which a single one may stand. */
    List<Yaml.Scalar> texts(String field) {
        List<Yaml.Scalar> texts = new ArrayList<>();
        items(field).forEach(item -> scalar(item, field).ifPresent(texts::add));
        return texts;
    }

    List<Yaml> items(String field) {
        Yaml value = find(field).orElse(null);
        if (value == null || value.isNull()) {
            return List.of();
        }
        return value instanceof Yaml.Sequence list ? list.items() : List.of(value);
    }

    boolean flag(String field) {
        return flag(field, "use true or false");
    }

    boolean flag(String field, String remedy) {
        return parse(field, remedy, text -> Yaml11.asBoolean(Text.lowerAscii(text)))
                .orElse(false);
    }

    /** One of the choices; the first is the default. */
    String choice(String field, List<String> choices) {
        String typed = text(field).map(Yaml.Scalar::text).orElse(choices.getFirst());
        if (choices.contains(typed)) {
            return typed;
        }
        invalid(field, Spelling.suggest(typed, choices));
        return choices.getFirst();
    }

    /** One or more of the choices, in the order given. The default is the first alone. */
    List<String> choices(String field, List<String> choices) {
        if (find(field).isEmpty()) {
            return List.of(choices.getFirst());
        }
        List<Yaml.Scalar> typed = texts(field);
        if (typed.isEmpty()) {
            invalid(field, "list at least one of " + String.join(", ", choices));
        }
        typed.stream()
                .filter(item -> !choices.contains(item.text()))
                .forEach(item -> diagnostics.error(
                        item.at(),
                        field + " in " + name + " has " + item.describe() + "; "
                                + Spelling.suggest(item.text(), choices)));
        return typed.stream().map(Yaml.Scalar::text).toList();
    }

    <T> Optional<T> parse(String field, String remedy, Function<String, Optional<T>> parser) {
        Optional<Yaml.Scalar> text = text(field);
        Optional<T> parsed = text.flatMap(scalar -> parser.apply(scalar.text()));
        if (text.isPresent() && parsed.isEmpty()) {
            invalid(field, remedy);
        }
        return parsed;
    }

    void invalid(String field, String remedy) {
        diagnostics.error(
                at(field),
                Text.bare(field) + " in " + name + " is "
                        + find(field).map(Yaml::describe).orElse("missing") + "; " + remedy);
    }

    /** One item of the field's list, which must be text. */
    Optional<Yaml.Scalar> scalar(Yaml value, String field) {
        if (value instanceof Yaml.Scalar scalar) {
            // Helm writes an empty value as null.
            return Optional.of(scalar.isNull() ? new Yaml.Scalar(scalar.at(), "", false) : scalar);
        }
        diagnostics.error(
                value.at(), Text.bare(field) + " in " + name + " has " + value.describe() + " where text is expected");
        return Optional.empty();
    }

    /** The whole section as a map of texts. */
    Map<String, String> strings() {
        Map<String, String> strings = new HashMap<>();
        fields.keySet().forEach(field -> text(field).ifPresent(value -> strings.put(field, value.text())));
        return Map.copyOf(strings);
    }
}
