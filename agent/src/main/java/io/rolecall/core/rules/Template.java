package io.rolecall.core.rules;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.node.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Text with {@code $(...)} placeholders. It is parsed once, so a filled-in value is never read as a template. */
public record Template(List<Part> parts) {

    /** A stretch of a template. */
    public sealed interface Part {}

    public record Literal(String text) implements Part {}

    public record Placeholder(Variable variable, boolean slug) implements Part {}

    public Template {
        parts = List.copyOf(parts);
    }

    public List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Placeholder placeholder) {
                variables.add(placeholder.variable());
            }
        }
        return variables;
    }

    /** The text, if it has no placeholders. */
    public Optional<String> literal() {
        return variables().isEmpty() ? Optional.of(fill(Map.of())) : Optional.empty();
    }

    /** Whether some values for the placeholders could give this text. */
    boolean mightGive(String text) {
        StringBuilder pattern = new StringBuilder();
        parts.forEach(part -> pattern.append(part instanceof Literal literal ? literal.text() : "*"));
        return new Glob(pattern.toString()).matches(text);
    }

    /** The text, given a value for each of {@link #variables}. */
    public String fill(Map<Variable, String> values) {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            switch (part) {
                case Literal literal -> text.append(literal.text());
                case Placeholder placeholder -> {
                    String value = requireNonNull(values.get(placeholder.variable()));
                    text.append(placeholder.slug() ? Syntax.slug(value) : value);
                }
            }
        }
        return text.toString();
    }
}
