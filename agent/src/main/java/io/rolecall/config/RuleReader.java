package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Condition;
import io.rolecall.core.rules.ForEach;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TagImport;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code rules} list. */
final class RuleReader {
    static final List<String> FIELDS = List.of(
            "name",
            "when",
            "unless",
            "required",
            "onError",
            "forEach",
            "roles",
            "labels",
            "taints",
            "annotations",
            "removeLabels",
            "removeTaints",
            "import");
    static final List<String> FOR_EACH_FIELDS = List.of("tags", "nodeLabels");
    static final List<String> CONDITIONS = List.of("tags", "metadata", "nodeLabels", "nodeName", "roles");
    static final List<String> PREFIXES = List.of("labelPrefix", "taintPrefix");

    private static final List<String> ACTIONS =
            List.of("roles", "labels", "taints", "annotations", "removeLabels", "removeTaints", "import");

    private final RuleSet settings;
    private final Diagnostics diagnostics;
    private final PatternReader patterns;
    private final FilterParser filters;
    private final Map<String, Position> places = new HashMap<>();
    private final Map<List<String>, Position> fieldPlaces = new HashMap<>();

    /** {@code settings} gives the permit and the gate that the rules are checked against. */
    RuleReader(RuleSet settings, PatternReader patterns, FilterParser filters, Diagnostics diagnostics) {
        this.patterns = patterns;
        this.filters = filters;
        this.settings = settings;
        this.diagnostics = diagnostics;
    }

    List<Rule> read(List<Yaml> items) {
        List<Rule> rules = new ArrayList<>();
        for (Yaml item : items) {
            if (item instanceof Yaml.Mapping mapping) {
                rules.add(rule(mapping, rules.size() + 1));
            } else {
                diagnostics.error(item.at(), "a rule is " + item.describe() + ", but must be a map with a name");
            }
        }
        refuseReadingWhatIsRemoved(rules);
        return List.copyOf(rules);
    }

    Position at(Rule rule) {
        return places.getOrDefault(rule.name(), Position.START);
    }

    /** The place of one of the rule's fields, or of the rule if it has no such field. */
    Position at(Rule rule, String field) {
        return fieldPlaces.getOrDefault(List.of(rule.name(), field), at(rule));
    }

    private Rule rule(Yaml.Mapping item, int number) {
        Yaml.Field named = item.fields().get("name");
        String name = named != null && named.value() instanceof Yaml.Scalar scalar ? scalar.text() : "";
        String title = "rule " + (name.isEmpty() ? String.valueOf(number) : Text.quote(name));
        Section section = new Section(item, title, diagnostics).allowing(FIELDS);
        if (name.isBlank()
                || name.length() > Ledger.MAX_RULE_NAME
                || !Text.printable(name).equals(name)) {
            section.invalid("name", "give it a name of at most " + Ledger.MAX_RULE_NAME + " characters, on one line");
        } else if (places.putIfAbsent(name, item.at()) != null) {
            diagnostics.error(section.at("name"), "two rules are named " + Text.quote(name) + "; rename one");
        }
        if (ACTIONS.stream().noneMatch(section::mentions)) {
            diagnostics.error(item.at(), title + " does nothing; give it one of " + String.join(", ", ACTIONS));
        }
        section.fields().forEach(field -> fieldPlaces.put(List.of(name, field.name()), field.at()));
        List<Condition> when = conditions(section, "when", title, CONDITIONS);
        Optional<ForEach> forEach = forEach(section, title);
        TemplateParser templates = new TemplateParser(
                filters,
                groupNames(when, forEach.map(ForEach::names).orElse(List.of()), section, title),
                forEach.map(ForEach::word),
                diagnostics);
        ActionReader reader = new ActionReader(section, title, settings, templates, patterns, diagnostics);
        List<Action> actions = reader.read();
        Optional<TagImport> tagImport = section.find("import").flatMap(value -> tagImport(value, section, title));
        if (tagImport.isPresent() && !(actions.isEmpty() && reader.prunes().isEmpty())) {
            diagnostics.error(section.at("import"), title + " both imports and sets keys; make two rules of it");
        }
        if (tagImport.isPresent() && forEach.isPresent()) {
            diagnostics.error(
                    section.at("forEach"),
                    title + " has both forEach and import, which already takes each tag; keep one");
        }
        return new Rule(
                name,
                when,
                conditions(section, "unless", title, CONDITIONS),
                section.flag("required"),
                actions,
                tagImport,
                forEach,
                section.choice("onError", List.of("hold", "warn")).equals("warn")
                        ? Rule.OnError.WARN
                        : Rule.OnError.HOLD,
                reader.prunes());
    }

    private Optional<ForEach> forEach(Section rule, String title) {
        if (rule.find("forEach").isEmpty()) {
            return Optional.empty();
        }
        Section section = rule.section("forEach", "forEach of " + title).allowing(FOR_EACH_FIELDS);
        if (section.find("nodeLabels").isEmpty()) {
            return Optional.of(new ForEach(Variable.Scope.TAGS, patterns.condition(section, "tags")));
        }
        if (section.find("tags").isPresent()) {
            diagnostics.error(
                    section.at("tags"), "forEach of " + title + " has both tags and nodeLabels; make two rules of it");
        }
        return Optional.of(new ForEach(Variable.Scope.NODE_LABELS, patterns.condition(section, "nodeLabels")));
    }

    /** The names that the rule's regexes capture. The patterns of one list are alternatives, so they may share a name. */
    private Set<String> groupNames(List<Condition> when, List<TextPattern> ofForEach, Section rule, String title) {
        Set<String> names = new TreeSet<>(TextPattern.groupNames(ofForEach));
        for (Condition condition : when) {
            for (String name : TextPattern.groupNames(condition.globs())) {
                if (!names.add(name)) {
                    diagnostics.error(
                            rule.at("when"),
                            title + " captures the group " + Text.quote(name) + " from two values; rename one");
                }
            }
        }
        return names;
    }

    private Optional<TagImport> tagImport(Yaml value, Section rule, String title) {
        if (!(value instanceof Yaml.Mapping)) {
            rule.choice("import", List.of("cluster-autoscaler"));
            return Optional.of(new TagImport.ClusterAutoscaler());
        }
        Section section = rule.section("import", "import of " + title).allowing(PREFIXES);
        String labels = section.text("labelPrefix").map(Yaml.Scalar::text).orElse("");
        String taints = section.text("taintPrefix").map(Yaml.Scalar::text).orElse("");
        if (labels.equals(taints)) {
            diagnostics.error(
                    value.at(), "import of " + title + " needs a labelPrefix, a taintPrefix, or two different ones");
        }
        return Optional.of(new TagImport.Prefixes(labels, taints));
    }

    /** {@code kinds} are those of {@link #CONDITIONS} that may stand there. */
    List<Condition> conditions(Section rule, String field, String title, List<String> kinds) {
        Section section = rule.section(field, field + " of " + title).allowing(kinds);
        List<Condition> conditions = new ArrayList<>();
        if (section.find("nodeName").isPresent()) {
            conditions.add(new Condition.Matches(Variable.NODE_NAME, patterns.condition(section, "nodeName")));
        }
        if (section.find("roles").isPresent()) {
            conditions.add(new Condition.HasRole(patterns.condition(section, "roles").stream()
                    .map(glob -> glob instanceof Regex ? glob : new Glob(Text.lowerAscii(glob.pattern())))
                    .toList()));
        }
        for (String scope : List.of("nodeLabels", "metadata", "tags")) {
            Section entries = section.section(scope, field + "." + scope + " of " + title);
            for (Yaml.Field entry : entries.fields()) {
                List<TextPattern> globs = patterns.condition(entries, entry.name());
                new TemplateParser(filters, Set.of(), Optional.empty(), diagnostics)
                        .variable(scope, entry.name(), entry.at())
                        .ifPresent(variable -> conditions.add(new Condition.Matches(variable, globs)));
            }
        }
        // Entries that lost their indentation, or were commented out, must not make a rule apply to every node.
        if (rule.find(field).filter(Yaml::isNull).isPresent()) {
            rule.invalid(field, "indent its entries below it, or remove it");
        }
        for (Yaml.Field entry : section.fields()) {
            if (List.of("nodeLabels", "metadata", "tags").contains(entry.name())
                    && entry.value().isNull()) {
                section.invalid(entry.name(), "indent its entries below it, or remove it");
            }
        }
        return List.copyOf(conditions);
    }

    /** A rule that reads a label which another removes would work only while the state annotation remembered that label. */
    private void refuseReadingWhatIsRemoved(List<Rule> rules) {
        Map<String, Rule> removers = new HashMap<>();
        for (Rule rule : rules) {
            for (Action action : rule.actions()) {
                if (action instanceof Action.RemoveLabel removal) {
                    removal.key().literal().ifPresent(key -> removers.put(key, rule));
                }
            }
        }
        List<Rule> pruners =
                rules.stream().filter(rule -> !rule.prunes().isEmpty()).toList();
        for (Rule rule : rules) {
            Stream<Variable> goneThrough = removers.keySet().stream()
                    .filter(name -> TextPattern.anyMatches(rule.forEachOf(Variable.Scope.NODE_LABELS), name))
                    .map(name -> new Variable(Variable.Scope.NODE_LABELS, name));
            for (Variable read :
                    Stream.concat(rule.variables().stream(), goneThrough).toList()) {
                Rule remover = read.scope() == Variable.Scope.NODE_LABELS
                        ? removers.computeIfAbsent(read.name(), name -> firstToPrune(new Key.Label(name), pruners))
                        : null;
                if (remover != null) {
                    diagnostics.error(
                            at(rule),
                            "rule " + Text.quote(rule.name()) + " reads the label " + read.name() + ", which rule "
                                    + Text.quote(remover.name())
                                    + " removes; match on something that stays, such as a tag or the node's name");
                }
            }
        }
    }

    private @Nullable Rule firstToPrune(Key label, List<Rule> rules) {
        return rules.stream()
                .filter(rule -> settings.isExpectedFromRules(label, "")
                        && rule.prunes().stream().anyMatch(pattern -> pattern.matches(label)))
                .findFirst()
                .orElse(null);
    }
}
