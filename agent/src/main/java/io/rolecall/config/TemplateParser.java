package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Filter;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses the {@code $(...)} placeholders of one rule. {@code groups} are the names that the rule's regexes capture. */
record TemplateParser(FilterParser filters, Set<String> groups, Optional<String> forEach, Diagnostics diagnostics) {
    private static final String WRONG_BRACES =
            "\"${...}\" is not a placeholder; write it with round brackets, as in \"$(tags.node-role)\"";

    private static final List<String> SCOPES = List.of("tags", "metadata", "nodeLabels", "nodeName", "match");

    Optional<Template> parse(String text, Position at) {
        return parse(text, false, at);
    }

    /** An entry of {@code roles}, which alone may split a value. */
    Optional<Template> parseRoles(String text, Position at) {
        return parse(text, true, at);
    }

    private Optional<Template> parse(String text, boolean inRoles, Position at) {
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
            Optional<Template.Placeholder> placeholder = placeholder(text.substring(open + 2, close), inRoles, at);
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

    private Optional<Template.Placeholder> placeholder(String body, boolean inRoles, Position at) {
        List<String> steps = List.of(body.split("\\|", -1));
        Optional<List<Filter>> parsed = filters.parse(steps.subList(1, steps.size()), inRoles, at);
        String reference = steps.getFirst().strip();
        int dot = reference.indexOf('.');
        String scope = dot < 0 ? reference : reference.substring(0, dot);
        return variable(scope, dot < 0 ? "" : reference.substring(dot + 1), at)
                .flatMap(variable -> parsed.map(all -> new Template.Placeholder(variable, all)));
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
            case "match" ->
                groups.contains(name)
                        ? Optional.of(new Variable(Variable.Scope.MATCH, name))
                        : reject(
                                at,
                                "unknown group " + Text.quote(name) + "; "
                                        + (groups.isEmpty()
                                                ? "capture it in when, as in {regex: \"(?P<pool>[a-z]+)-.*\"}"
                                                : Spelling.suggest(name, groups)));
            case "tag", "label" -> each(scope, name, at);
            default -> reject(at, "unknown placeholder " + Text.quote(scope) + "; " + Spelling.suggest(scope, SCOPES));
        };
    }

    /** {@code word} is "tag" or "label", and has to be what the rule's {@code forEach} goes through. */
    private Optional<Variable> each(String word, String name, Position at) {
        String scope = word.equals("tag") ? "tags" : "nodeLabels";
        if (!forEach.equals(Optional.of(word))) {
            return reject(
                    at,
                    "unknown placeholder \"%1$s\"; did you mean \"%2$s\"? $(%1$s.name) and $(%1$s.value) need a forEach of %2$s"
                            .formatted(word, scope));
        }
        return List.of("name", "value").contains(name)
                ? Optional.of(new Variable(Variable.Scope.EACH, name))
                : reject(
                        at,
                        "the %1$s of a forEach has no %3$s; use $(%1$s.name) or $(%1$s.value), or $(%2$s.NAME) for another %1$s"
                                .formatted(word, scope, Text.quote(name)));
    }

    private <T> Optional<T> reject(Position at, String message) {
        diagnostics.error(at, message);
        return Optional.empty();
    }
}
