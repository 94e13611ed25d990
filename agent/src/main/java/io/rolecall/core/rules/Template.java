package io.rolecall.core.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Text with {@code $(...)} placeholders. It is parsed once, so a filled-in value is never read as a template. */
public record Template(List<Part> parts) {
    /** A stretch of a template. */
    public sealed interface Part {}

    public record Literal(String text) implements Part {}

    /** A variable, and the filters that its value goes through from left to right. */
    public record Placeholder(Variable variable, List<Filter> filters) implements Part {

        /** What it stands for, given the variable's value: nothing if that is or becomes absent, and several after a split. */
        public List<String> resolve(Optional<String> value) {
            List<Optional<String>> values = List.of(value);
            for (Filter filter : filters) {
                List<Optional<String>> next = new ArrayList<>();
                values.forEach(each -> next.addAll(filter.apply(each)));
                values = next;
            }
            List<String> present = new ArrayList<>();
            values.forEach(each -> each.ifPresent(present::add));
            return present;
        }
    }

    public Template {
        parts = List.copyOf(parts);
    }

    public List<Placeholder> placeholders() {
        List<Placeholder> placeholders = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Placeholder placeholder) {
                placeholders.add(placeholder);
            }
        }
        return placeholders;
    }

    public List<Variable> variables() {
        return placeholders().stream().map(Placeholder::variable).toList();
    }

    /** The text, if it has no placeholders. */
    public Optional<String> literal() {
        return placeholders().isEmpty() ? Optional.of(start()) : Optional.empty();
    }

    /** The text before the first placeholder. */
    public String start() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.size() && parts.get(i) instanceof Literal literal; i++) {
            text.append(literal.text());
        }
        return text.toString();
    }

    /** Whether some values for the placeholders could give this text. */
    boolean mightGive(String text) {
        StringBuilder pattern = new StringBuilder();
        parts.forEach(part -> pattern.append(part instanceof Literal literal ? literal.text() : "*"));
        return new Glob(pattern.toString()).matches(text);
    }

    /** The text once for each combination of what the placeholders stand for. Without a split there is one at most. */
    public List<String> expand(Function<Placeholder, List<String>> resolved) {
        List<StringBuilder> texts = List.of(new StringBuilder());
        for (Part part : parts) {
            List<String> choices = switch (part) {
                case Literal literal -> List.of(literal.text());
                case Placeholder placeholder -> resolved.apply(placeholder);
            };
            List<StringBuilder> longer = new ArrayList<>();
            for (StringBuilder text : texts) {
                choices.forEach(
                        choice -> longer.add((choices.size() == 1 ? text : new StringBuilder(text)).append(choice)));
            }
            texts = longer;
        }
        return texts.stream().map(StringBuilder::toString).toList();
    }
}
