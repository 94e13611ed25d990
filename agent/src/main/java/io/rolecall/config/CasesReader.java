package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a file of {@link RuleCase}s. */
final class CasesReader {
    static final List<String> FIELDS = List.of("cases");
    static final List<String> CASE_FIELDS = List.of("name", "tags", "metadata", "node", "expect");
    static final List<String> NODE_FIELDS = List.of("name", "labels", "taints", "annotations");
    static final List<String> EXPECT_FIELDS = List.of("roles", "taints", "labels", "annotations", "undecided");

    private final Path path;
    private final RulesFile rules;
    private final YamlFile file;
    private final Diagnostics diagnostics;

    CasesReader(Path path, RulesFile rules) {
        this.path = path;
        this.rules = rules;
        file = YamlFile.read(path);
        diagnostics = file.diagnostics();
    }

    List<RuleCase> read() {
        Section root = new Section(file.document("the file is empty; it needs \"cases\""), "the file", diagnostics)
                .allowing(FIELDS);
        if (root.items("cases").isEmpty()) {
            root.invalid("cases", "list at least one case");
        }
        List<RuleCase> cases = new ArrayList<>();
        root.items("cases").forEach(item -> cases.add(read(item, cases.size() + 1)));
        diagnostics.throwIfErrors();
        return cases;
    }

    private RuleCase read(Yaml item, int number) {
        Section section = new Section(item, "case " + number, diagnostics).allowing(CASE_FIELDS);
        String name = section.text("name").map(Yaml.Scalar::text).orElse("case " + number);
        String title = "case " + Text.quote(name);
        Section expect = section.section("expect", "expect of " + title).allowing(EXPECT_FIELDS);

        Map<Key, Optional<String>> values = keyValues(expect, "labels", Key.Label::new);
        values.putAll(keyValues(expect, "annotations", Key.Annotation::new));
        List<String> lists = Stream.of("roles", "taints", "undecided")
                .filter(field -> expect.find(field).isPresent())
                .toList();
        lists.stream()
                .filter(field -> expect.find(field).orElseThrow().isNull())
                .forEach(field -> expect.invalid(field, "list them, or write [] for none"));
        if (lists.isEmpty() && values.isEmpty()) {
            diagnostics.error(
                    section.at("expect"),
                    title + " expects nothing; give expect one of " + String.join(", ", EXPECT_FIELDS));
        }
        return new RuleCase(
                name,
                path + ":" + item.at().line(),
                facts(section, title),
                node(section.section("node", "node of " + title).allowing(NODE_FIELDS)),
                expect.find("roles").map(_ -> texts(expect, "roles", Text::lowerAscii)),
                expect.find("taints").map(_ -> taints(expect)),
                values,
                texts(expect, "undecided", UnaryOperator.identity()));
    }

    private Facts facts(Section section, String title) {
        Section metadata = section.section("metadata", "metadata of " + title).allowing(Machine.FIELDS);
        Cloud cloud = metadata.find("cloud")
                .flatMap(_ -> Cloud.of(metadata.choice("cloud", Cloud.spellings())))
                .or(rules.cloud()::cloud)
                .orElse(Cloud.AWS);
        Map<String, String> tags = section.section("tags", "tags of " + title).strings();
        if (cloud == Cloud.NONE && !tags.isEmpty()) {
            diagnostics.error(
                    section.at("tags"), title + " gives tags, but with cloud none there are none; remove them");
        }
        return Facts.given(cloud, metadata.strings(), tags, "the case");
    }

    private NodeState node(Section node) {
        NavigableMap<Key, String> values = new TreeMap<>(taints(node));
        keyValues(node, "labels", Key.Label::new).forEach((key, value) -> values.put(key, value.orElse("")));
        keyValues(node, "annotations", Key.Annotation::new).forEach((key, value) -> values.put(key, value.orElse("")));
        String name = node.parse(
                        "name",
                        "use lower-case letters, digits, \"-\" and \".\"",
                        text -> Optional.of(text).filter(Syntax::isSubdomain))
                .orElse("new-node");
        return NodeState.of(name, "", Instant.EPOCH, values, Ledger.EMPTY);
    }

    private Map<Key, String> taints(Section section) {
        Map<Key, String> taints = new TreeMap<>();
        for (Yaml.Scalar entry : section.texts("taints")) {
            String text = entry.text();
            Optional<TaintText> parts = TaintText.split(text);
            String value = parts.map(TaintText::value).orElse("");
            parts.flatMap(taint -> Key.parse(taint.key() + ":" + taint.effect()))
                    .filter(key -> key instanceof Key.Taint && Syntax.isValue(value))
                    .ifPresentOrElse(
                            key -> taints.put(key, value),
                            () -> diagnostics.error(
                                    entry.at(),
                                    Text.quote(text)
                                            + " is not a valid taint; write it as key=value:Effect or key:Effect, where Effect is one of "
                                            + String.join(", ", Effect.ids())));
        }
        return taints;
    }

    /** A null value gives an empty one. */
    private Map<Key, Optional<String>> keyValues(Section parent, String field, Function<String, Key> kind) {
        Section section = parent.section(field, field);
        Map<Key, Optional<String>> values = new TreeMap<>();
        for (Yaml.Field entry : section.fields()) {
            if (!Syntax.isKey(entry.name())) {
                diagnostics.error(entry.at(), Text.quote(entry.name()) + " is not a valid key: " + Syntax.KEY_RULE);
            }
            values.put(
                    kind.apply(entry.name()),
                    entry.value().isNull()
                            ? Optional.empty()
                            : section.text(entry.name()).map(Yaml.Scalar::text));
        }
        return values;
    }

    private static Set<String> texts(Section section, String field, UnaryOperator<String> normalise) {
        return section.texts(field).stream()
                .map(Yaml.Scalar::text)
                .map(normalise)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
