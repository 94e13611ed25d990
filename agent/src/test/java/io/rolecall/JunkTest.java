package io.rolecall;

import static io.rolecall.Junk.SEED;
import static io.rolecall.Junk.damaged;
import static io.rolecall.Junk.fragments;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.InvalidFileException;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import io.rolecall.kube.node.LedgerCodec;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever a parser is fed, it gives a value or a clear error. */
class JunkTest {
    private static final String RULES = """
            version: 1
            aws: {tags: auto, groupTags: true}
            refresh: {api: 30m}
            gate: {taint: gate, timeout: 5m}
            permit: {labels: ["*"], effects: [NoSchedule]}
            rules:
              - name: a
                when: &w {tags: {a: [b, "c*"]}, roles: x}
                unless: *w
                roles: [$(tags.r|slug)]
                labels: {k: v}
                taints: ["node-role.kubernetes.io/t=$(nodeName):NoSchedule"]
              - {name: b, import: {labelPrefix: p/}}
              - {name: c, onError: warn, forEach: {tags: {regex: "(?P<n>[a-z]{1,9})+"}}, labels: {$(match.n): $(tag.value|map:m)}}
            maps: {m: {a: b}}
            """;
    private static final String STATE =
            "{\"version\":1,\"labels\":{\"a\":{\"rule\":\"r\",\"value\":\"v\",\"previous\":null}},\"taints\":{\"t:NoSchedule\":{\"rule\":\"r\",\"value\":\"\",\"previous\":null}},\"problems\":[{\"rule\":\"r\",\"message\":\"m\"}]}";

    @Provide
    Arbitrary<byte[]> rulesFiles() {
        return Arbitraries.oneOf(
                damaged(RULES).map(text -> text.getBytes(UTF_8)),
                damaged(RULES).map(text -> text.getBytes(StandardCharsets.UTF_16LE)),
                Arbitraries.bytes().array(byte[].class).ofMaxSize(40));
    }

    @Provide
    Arbitrary<String> states() {
        return damaged(STATE);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                fragments().list().ofMaxSize(6).map(parts -> String.join("", parts)),
                Arbitraries.strings().withChars("ab-_.:/ ").ofMaxLength(90));
    }

    @Property(seed = SEED, tries = 3000)
    void aRulesFileIsReadOrRefusedWithItsPlace(@ForAll("rulesFiles") byte[] content) {
        try {
            assertThat(RulesFile.parse("f", content).rules().rules())
                    .allMatch(rule -> !rule.name().isBlank());
        } catch (InvalidFileException e) {
            assertThat(e.getMessage().lines()).isNotEmpty().allMatch(line -> line.matches("f:\\d+:\\d+: \\P{Cc}{10,}"));
        }
    }

    @Property(seed = SEED, tries = 2000)
    void anyStateReadsAsALedgerThatIsSafeToWriteBack(@ForAll("states") String text) {
        Ledger ledger = LedgerCodec.decode(text);

        assertThat(ledger.entries().keySet()).allMatch(key -> Syntax.isKey(key.name()));
        assertThat(LedgerCodec.decode(LedgerCodec.encode(ledger, text))).isEqualTo(ledger);
    }

    @Property(seed = SEED, tries = 2000)
    void anyTagGivesValidChangesOrAProblemOnOneLine(@ForAll("texts") String name, @ForAll("texts") String value) {
        RuleSet rules = Checkout.rules(
                        "version: 1\npermit: {labels: \"*\", taints: \"*\"}\nrules: [{name: a, import: {labelPrefix: l/, taintPrefix: t/}}, {name: b, roles: $(tags.r)}]")
                .rules();
        Facts facts = Facts.given(
                Cloud.AWS, Map.of(), Map.of("l/" + name, value, "t/" + name, value, "t/fixed", value, "r", value), "");

        Plan plan = Planner.plan(rules, facts, NodeState.blank("n", Instant.EPOCH), Instant.EPOCH);

        assertThat(plan.changes())
                .allMatch(change -> change.key().name().matches("([a-z0-9.-]+/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?")
                        && change.value().matches("([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?"));
        assertThat(plan.problems()).allMatch(problem -> problem.message().matches("[^\\p{Cc}\\p{Cf}\\p{Cs}]+"));
        assertThat(plan.changes().size() + plan.problems().size()).isPositive();
    }

    @Property(seed = SEED, tries = 2000)
    void aSlugIsAlwaysValidAndLeavesValidTextAlone(@ForAll("texts") String text) {
        String slug = Syntax.slug(text);

        assertThat(slug).matches(text.isEmpty() ? "" : "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
        assertThat(Syntax.slug(slug)).isEqualTo(slug);
    }

    @Provide
    Arbitrary<String> placeholders() {
        Arbitrary<String> filter = Arbitraries.of(
                "slug", "lower", "trim", "split", "map:m", "default:", "default:a,b", "trimPrefix:a", "trimSuffix: ");
        Arbitrary<String> valid = Combinators.combine(
                        Arbitraries.of("tags.a", "tags.absent", "tag.name", "tag.value", "match.g", "nodeName"),
                        filter.list().ofMaxSize(4))
                .as((variable, filters) ->
                        filters.stream().map(step -> "|" + step).collect(joining("", "$(" + variable, ")")));
        return Arbitraries.oneOf(valid, valid.flatMap(Junk::damaged), fragments())
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = SEED, tries = 3000)
    void aPlaceholderIsRefusedWithItsPlaceOrGivesValidChanges(
            @ForAll("placeholders") String template, @ForAll("texts") String value, @ForAll boolean inRoles) {
        String quoted = Json.write(Json.object().stringNode(template));
        String file =
                "version: 1\npermit: {labels: \"*\"}\nmaps: {m: {a: \"x y\", \"\": z}}\nrules: [{name: a, forEach: {tags: {regex: \"(?P<g>a)|b\"}}, "
                        + (inRoles ? "roles: " + quoted : "labels: {k: " + quoted + "}") + "}]";
        try {
            Plan plan = Planner.plan(
                    Checkout.rules(file).rules(),
                    Facts.given(Cloud.AWS, Map.of(), Map.of("a", value, "b", "a"), ""),
                    NodeState.blank("n", Instant.EPOCH),
                    Instant.EPOCH);
            assertThat(plan.changes())
                    .allMatch(change -> Syntax.isKey(change.key().name()) && Syntax.isValue(change.value()));
            assertThat(plan.ruleResults()).isNotEmpty();
        } catch (InvalidFileException e) {
            assertThat(e.getMessage().lines())
                    .isNotEmpty()
                    .allMatch(line -> line.matches("rolecall.yaml:\\d+:\\d+: \\P{Cc}{10,}"));
        }
    }

    @Provide
    Arbitrary<String> regexes() {
        return Arbitraries.of(
                        "(",
                        ")",
                        "(?i)",
                        "(?P<g>",
                        "[",
                        "]",
                        "^",
                        "-",
                        "\\",
                        "\\Q",
                        "\\E",
                        "\\pL",
                        "\\x{1c84}",
                        "\\x{",
                        "}",
                        "{",
                        "{999}",
                        "{2,}",
                        "a",
                        "|",
                        "*",
                        "?",
                        "[:alpha:]",
                        "日")
                .list()
                .ofMaxSize(14)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = SEED, tries = 5000)
    void aRegexIsRefusedWithItsPlaceOrMatchesLikeAnyOther(@ForAll("regexes") String regex) {
        try {
            RuleSet rules = Checkout.rules("version: 1\nrules: [{name: a, roles: a}, {name: b, when: {roles: {regex: '"
                            + regex + "'}}, roles: b}]")
                    .rules();
            assertThat(Planner.plan(
                                    rules,
                                    Facts.unread(Optional.empty()),
                                    NodeState.blank("n", Instant.EPOCH),
                                    Instant.EPOCH)
                            .undecided())
                    .isZero();
        } catch (InvalidFileException e) {
            assertThat(e.getMessage()).matches("rolecall.yaml:2:\\d+: the regex .*");
        }
    }
}
