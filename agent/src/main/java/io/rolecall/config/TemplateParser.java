package io.rolecall.config;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.Variable;
import io.rolecall.yaml.Diagnostics;
import io.rolecall.yaml.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses {@code $(...)} placeholders. */
final class TemplateParser {
    private static final String WRONG_BRACES =
            "\"${...}\" is not a placeholder; write it with round brackets, as in \"$(tags.node-role)\"";

    private static final List<String> SCOPES = List.of("tags", "metadata", "nodeLabels", "nodeName");

    private final Diagnostics diagnostics;

    TemplateParser(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    Optional<Template> parse(String text, Position at) {
        if (text.contains("${")) {
            return reject(at, WRONG_BRACES);
        }
        List<Template.Part> parts = new ArrayList<>();
        int done = 0;
        for (int open = text.indexOf("$("); open >= 0; open = text.indexOf("$(", done)) {
            int close = text.indexOf(')', open);
            if (close < 0) {
                return reject(at, Text.quote(text) + " has a \"$(\" with no \")\"");
            }
            Optional<Template.Placeholder> placeholder = placeholder(text.substring(open + 2, close), at);
            if (placeholder.isEmpty()) {
                return Optional.empty();
            }
            parts.add(new Template.Literal(text.substring(done, open)));
            parts.add(placeholder.get());
            done = close + 1;
        }
        parts.add(new Template.Literal(text.substring(done)));
        return Optional.of(new Template(parts));
    }

    /** The index of the first such character outside any placeholder, or -1. A tag's name may hold ":" and "=". */
    static int indexOutsidePlaceholders(String text, char wanted) {
        for (int i = 0; i < text.length(); i++) {
            if (text.startsWith("$(", i) && text.indexOf(')', i) >= 0) {
                i = text.indexOf(')', i);
            } else if (text.charAt(i) == wanted) {
                return i;
            }
        }
        return -1;
    }

    private Optional<Template.Placeholder> placeholder(String body, Position at) {
        int bar = body.indexOf('|');
        String filter = bar < 0 ? "slug" : body.substring(bar + 1).strip();
        if (!filter.equals("slug")) {
            return reject(at, "unknown filter " + Text.quote(filter) + "; the only one is \"slug\"");
        }
        String reference = (bar < 0 ? body : body.substring(0, bar)).strip();
        int dot = reference.indexOf('.');
        String scope = dot < 0 ? reference : reference.substring(0, dot);
        return variable(scope, dot < 0 ? "" : reference.substring(dot + 1), at)
                .map(variable -> new Template.Placeholder(variable, bar >= 0));
    }

    Optional<Variable> variable(String scope, String name, Position at) {
        return switch (scope) {
            case "tags" ->
                name.isEmpty()
                        ? reject(at, "a tag's name is missing, as in \"$(tags.node-role)\"")
                        : Optional.of(new Variable(Variable.Scope.TAGS, name));
            case "metadata" ->
                Machine.FIELDS.contains(name)
                        ? Optional.of(new Variable(Variable.Scope.METADATA, name))
                        : reject(
                                at,
                                "unknown metadata " + Text.quote(name) + "; " + Spelling.suggest(name, Machine.FIELDS));
            case "nodeLabels" ->
                Syntax.isKey(name)
                        ? Optional.of(new Variable(Variable.Scope.NODE_LABELS, name))
                        : reject(at, Text.quote(name) + " is not a valid label key: " + Syntax.KEY_RULE);
            case "nodeName" ->
                name.isEmpty()
                        ? Optional.of(Variable.NODE_NAME)
                        : reject(at, "nodeName has no parts; write \"$(nodeName)\"");
            default -> reject(at, "unknown placeholder " + Text.quote(scope) + "; " + Spelling.suggest(scope, SCOPES));
        };
    }

    private <T> Optional<T> reject(Position at, String message) {
        diagnostics.error(at, message);
        return Optional.empty();
    }
}
