package io.rolecall.command.init;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.inference.Draft;
import io.rolecall.core.inference.RoleKeys;
import io.rolecall.core.inference.SurveyedNode;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A draft as a rules file, and as a file of cases. Both are in ASCII, and whatever came from a tag is quoted unless it is a plain word. */
public record DraftYaml(Draft draft, CloudSettings settings) {
    /** A word that is text to YAML 1.1 as well, which is how Helm reads the file. */
    private static final Pattern PLAIN =
            Pattern.compile("(?i)(?!(y|n|yes|no|on|off|true|false|null)$)[a-z][a-z0-9_./-]*");

    public String rules() {
        List<String> lines = new ArrayList<>();
        lines.add("# Drafted by rolecall init from "
                + (draft.fromNames()
                        ? "the machines' tags and the names of their pools"
                        : "the roles that the Nodes have")
                + ". Check it with: rolecall plan --all --config FILE");
        lines.add("version: 1");
        new TreeMap<>(settings.options())
                .forEach((option, value) ->
                        lines.add(option.replace(".", ": {") + ": " + list(Text.pieces(value, ",")) + "}"));
        if (!draft.roleValue().isEmpty()) {
            lines.add("roleValue: " + text(draft.roleValue()));
        }
        lines.addAll(permit());
        lines.add("rules:");
        lines.add(
                "  # To have Rolecall remove every permitted role that the rules below do not give, take the # off the next lines.");
        lines.add("  # - name: no-other-roles");
        lines.add("  #   removeLabels: [\"" + Roles.PREFIX + "*\"]");
        if (!taints().isEmpty()) {
            lines.add("  #   removeTaints: [\"" + Roles.PREFIX + "*\"]");
        }
        draft.rules().forEach(rule -> lines.addAll(rule(rule)));
        return String.join("\n", lines) + "\n";
    }

    private Stream<Key> keys() {
        return draft.rules().stream().flatMap(rule -> rule.keys().keys().keySet().stream());
    }

    private List<Key.Taint> taints() {
        return keys().flatMap(key -> key.asTaint().stream()).sorted().toList();
    }

    private List<String> permit() {
        List<String> labels = Stream.concat(
                        draft.permittedRoles()
                                .map(roles -> roles.stream().map(Key::name))
                                .orElseGet(() -> Stream.of(Roles.PREFIX + "*")),
                        keys().map(Key::name).filter(Roles.LEGACY_LABEL::equals).distinct())
                .toList();
        List<String> lines = new ArrayList<>(List.of(
                "# Rolecall can change these keys and no others.",
                "permit:",
                "  labels: " + list(labels),
                "  taints: " + list(taints().stream().map(Key::name).distinct().toList())));
        if (!taints().isEmpty()) {
            lines.add("  effects: "
                    + list(taints().stream()
                            .map(Key.Taint::effect)
                            .distinct()
                            .sorted()
                            .map(Effect::id)
                            .toList()));
        }
        return lines;
    }

    /** A role in {@code roles} is in lower case and has the file's value. Any other has to be set as a label. */
    private List<String> rule(Draft.Rule rule) {
        List<String> lines =
                new ArrayList<>(List.of("", "  # " + ascii(rule.basis()), "  - name: " + text(rule.name())));
        rule.when().ifPresent(selector -> lines.add("    when: " + condition(selector)));
        rule.unless().ifPresent(selector -> lines.add("    unless: " + condition(selector)));
        List<String> roles = new ArrayList<>(
                rule.namedRoles().map(Draft.NamedRoles::placeholder).stream().toList());
        Map<Key, String> others = new TreeMap<>();
        rule.keys().keys().forEach((key, value) -> {
            if (RoleKeys.isRoleLabel(key)
                    && value.equals(draft.roleValue())
                    && key.name().equals(Text.lowerAscii(key.name()))) {
                roles.add(key.name().substring(Roles.PREFIX.length()));
            } else {
                others.put(key, value);
            }
        });
        if (!roles.isEmpty()) {
            lines.add("    roles: " + list(roles));
        }
        if (rule.namedRoles().filter(Draft.NamedRoles::isRequired).isPresent()) {
            lines.add("    required: true");
        }
        if (!labelsOf(others).isEmpty()) {
            lines.add("    labels: " + map(labelsOf(others)));
        }
        if (!taintsOf(others).isEmpty()) {
            lines.add("    taints: " + list(taintsOf(others)));
        }
        return lines;
    }

    private static String condition(Draft.Selector selector) {
        String matches = selector.matches().stream()
                .map(match -> match.isRegex() ? "{regex: " + text(match.pattern()) + "}" : text(match.pattern()))
                .collect(joining(", "));
        return "{" + section(selector.variable().scope()) + ": {"
                + text(selector.variable().name()) + ": "
                + (selector.matches().size() == 1 ? matches : "[" + matches + "]") + "}}";
    }

    private static String section(Variable.Scope scope) {
        return scope == Variable.Scope.TAGS ? "tags" : scope == Variable.Scope.METADATA ? "metadata" : "nodeLabels";
    }

    /** Each case has only what the rules read of its node. */
    public String cases() {
        List<String> lines = new ArrayList<>(
                List.of("# Drafted by rolecall init. Run these with: rolecall test --config RULES FILE", "cases:"));
        for (Draft.Forecast example : draft.examples()) {
            lines.add("  - name: "
                    + text("a node where "
                            + (example.kind().isEmpty() ? "the rules find nothing that they read" : example.kind())));
            lines.addAll(body(example));
        }
        return String.join("\n", lines) + "\n";
    }

    private List<String> body(Draft.Forecast example) {
        SurveyedNode node = example.node();
        List<String> lines = new ArrayList<>();
        Map<String, String> tags = read(node, Variable.Scope.TAGS);
        Map<String, String> metadata = read(node, Variable.Scope.METADATA);
        Map<String, String> labels = read(node, Variable.Scope.NODE_LABELS);
        node.cloud().ifPresent(cloud -> metadata.put("cloud", cloud.id()));
        if (!tags.isEmpty()) {
            lines.add("    tags: " + map(tags));
        }
        if (!metadata.isEmpty()) {
            lines.add("    metadata: " + map(metadata));
        }
        if (!labels.isEmpty()) {
            lines.add("    node: {labels: " + map(labels) + "}");
        }
        Map<Key, String> after = new TreeMap<>(example.expected().keys());
        labels.forEach((name, value) -> after.put(new Key.Label(name), value));
        List<String> roles = after.entrySet().stream()
                .flatMap(each -> Roles.granted(each.getKey(), each.getValue()).stream())
                .distinct()
                .toList();
        lines.add("    expect: {roles: " + list(roles) + ", taints: " + list(taintsOf(after)) + "}");
        return lines;
    }

    private Map<String, String> read(SurveyedNode node, Variable.Scope scope) {
        Set<String> names = new TreeSet<>(
                scope == Variable.Scope.TAGS
                        ? node.cloud().orElse(Cloud.NONE).tagOrder()
                        : Comparator.<String>naturalOrder());
        draft.variables().stream()
                .filter(variable -> variable.scope() == scope)
                .forEach(variable -> names.add(variable.name()));
        Map<String, String> values = new TreeMap<>();
        node.values().forEach((variable, value) -> {
            if (variable.scope() == scope && names.contains(variable.name())) {
                values.put(variable.name(), value);
            }
        });
        return values;
    }

    private static Map<String, String> labelsOf(Map<Key, String> keys) {
        return keys.entrySet().stream()
                .filter(each -> !(each.getKey() instanceof Key.Taint))
                .collect(toMap(each -> each.getKey().name(), Map.Entry::getValue, (first, _) -> first, TreeMap::new));
    }

    private static List<String> taintsOf(Map<Key, String> keys) {
        return keys.entrySet().stream()
                .filter(each -> each.getKey() instanceof Key.Taint)
                .map(each -> each.getKey().with(each.getValue()))
                .toList();
    }

    private static String list(List<String> items) {
        return items.stream().map(DraftYaml::text).collect(joining(", ", "[", "]"));
    }

    private static String map(Map<String, String> entries) {
        return entries.entrySet().stream()
                .map(each -> text(each.getKey()) + ": " + text(each.getValue()))
                .collect(joining(", ", "{", "}"));
    }

    private static String text(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : '"' + ascii(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** JSON's escapes will not do, since Helm refuses the pairs of surrogates that they use. */
    private static String ascii(String text) {
        return text.codePoints()
                .mapToObj(c -> c >= ' ' && c <= '~'
                        ? Character.toString(c)
                        : c > 0xffff ? "\\U%08x".formatted(c) : "\\u%04x".formatted(c))
                .collect(joining());
    }
}
