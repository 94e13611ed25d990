package io.rolecall.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rolecall.Checkout;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.config.yaml.InvalidFileException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFileTest {
    private static final String CLEAN = """
            version: 1
            permit: {labels: ["*"]}
            rules:
              - name: a
                when: {tags: {größe: ["yes"]}}
                labels: {release: "1.10", enabled: "true"}
              - name: b
                when: {tags: {größe: ["yes"]}}
                roles: ["worker"]
            """;

    static Stream<Arguments> savedForms() {
        return Stream.of(
                Arguments.of("CRLF", CLEAN.replace("\n", "\r\n").getBytes(UTF_8)),
                Arguments.of("CR", CLEAN.replace("\n", "\r").getBytes(UTF_8)),
                Arguments.of("a BOM", ("\uFEFF" + CLEAN).getBytes(UTF_8)),
                Arguments.of("UTF-16LE with a BOM", ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)),
                Arguments.of("UTF-16BE with a BOM", CLEAN.getBytes(StandardCharsets.UTF_16)),
                Arguments.of(
                        "comments and markers",
                        ("# rules\n---\n" + CLEAN.replace("\n", " # why\n") + "...\n---\n").getBytes(UTF_8)),
                Arguments.of(
                        "no quotes or lists",
                        CLEAN.replace("[\"yes\"]", "yes")
                                .replace("\"1.10\"", "1.10")
                                .replace("\"true\"", "true")
                                .replace("[\"worker\"]", "worker")
                                .getBytes(UTF_8)),
                Arguments.of(
                        "anchors and a merge",
                        CLEAN.replaceFirst("when: ", "when: &w ")
                                .replace("when: {tags: {größe: [\"yes\"]}}", "when: {<<: *w}")
                                .getBytes(UTF_8)),
                Arguments.of("JSON with tabs", """
                        {
                        \t"version":1, "permit": {"labels": ["*"]},
                        \t"rules": [{"name": "a", "when": {"tags": {"gr\\u00f6ße": ["yes"]}}, "labels": {"release": 1.10, "enabled": true}},
                        \t\t{"name": "b", "when": {"tags": {"größe": "yes"}}, "roles": ["worker"]}]
                        }""".getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedForms")
    void aFileReadsTheSameHoweverItWasSaved(String form, byte[] content) {
        assertThat(RulesFile.parse(form, content).rules())
                .isEqualTo(Checkout.rules(CLEAN).rules());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {name: gpu, rolse: a}                                 | 3:17: unknown field "rolse" in rule "gpu"; did you mean "roles"?
            {name: a, roles: a, roles: b}                         | duplicate key "roles", first given on line 3
            {name: a, roles: ["${tags.x}"]}                       | write it with round brackets
            {name: a, roles: [${tags.x}]}                         | a placeholder has round brackets
            {name: a, roles: $(tag.x)}                            | unknown placeholder "tag"
            {name: a, roles: $(metadata.instancetype)}            | did you mean "instanceType"?
            {name: a, roles: $(tags.x}                            | has a "$(" with no ")"
            {name: a, roles: gitlab worker}                       | "gitlab worker" is not a valid role
            {name: a, labels: {team: a}}                          | label team is not permitted; add it to permit.labels
            {name: a, labels: {kubernetes.io/role: a b}}          | "a b" is not a valid value
            {name: a, labels: [a]}                                | labels of rule "a" is a list, but must be a map
            {name: a, taints: node-role.kubernetes.io/a}          | has no effect
            {name: a, taints: "node-role.kubernetes.io/a:noschedule"} | did you mean "NoSchedule"?
            {name: a, taints: "$(tags.k):NoExecute"}              | effect NoExecute is not permitted
            {name: a, taints: "startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule"} | is the gate, which is never added
            {name: a, when: {tags: {env: *}}, roles: a}           | put a glob that starts with * in quotes
            {name: a, when: , roles: a}                           | when in rule "a" is empty
            {name: a, when: {tags: }, roles: a}                   | tags in when of rule "a" is empty
            {name: a, when: {tags: {env: []}}, roles: a}          | give at least one glob
            {name: a, required: maybe, roles: a}                  | use true or false
            {name: a, import: autoscaler}                         | use one of cluster-autoscaler
            {name: a, import: cluster-autoscaler, roles: a}       | make two rules of it
            {name: a}                                             | rule "a" does nothing
            {roles: a}                                            | name in rule 1 is missing
            {name: a, when: {nodeLabels: {kubernetes.io/role: x}}, removeLabels: kubernetes.io/role} | reads the label kubernetes.io/role, which rule "a" removes
            """)
    void aBadRuleGetsOneErrorWithItsLineAndCause(String rule, String cause) {
        assertThat(errors("version: 1\nrules:\n  - " + rule + "\n"))
                .singleElement()
                .asString()
                .startsWith("rolecall.yaml:3:")
                .contains(cause);
    }

    static Stream<Arguments> badFiles() {
        String bomb = IntStream.range(1, 12)
                .mapToObj(i -> "a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n")
                .collect(joining("", "a0: &a0 x\n", ""));
        return Stream.of(
                Arguments.of("", ":1:1: the file is empty"),
                Arguments.of("# nothing\n---\n", ":1:1: the file is empty"),
                Arguments.of("version: 1\ncloud:\u00a0aws\nrules: []", "no-break space"),
                Arguments.of("just text", "must be a map"),
                Arguments.of("version: 2\nfuture: x", ":1:10: version 2 is newer than this Rolecall"),
                Arguments.of("rules: []", "version in the file is missing"),
                Arguments.of("version: 1\nrules:\n", "write \"rules: []\" to release everything"),
                Arguments.of("version: 1\nrules:\n\t- name: a", ":3:1: this line is indented with a tab"),
                Arguments.of("version: 1\nrules: []\n---\nversion: 1", ":4:1: a second YAML document"),
                Arguments.of("version: 1\nrefresh: {api: 500ms}\nrules: []", "give a duration of 1s or more"),
                Arguments.of("version: 1\ncloud: Azure\nrules: []", "did you mean \"azure\"?"),
                Arguments.of(
                        "version: 1\ngate: {taint: node-role.kubernetes.io/master}\nrules: []",
                        "use a key of the gate's own"),
                Arguments.of(
                        "version: 1\nrules: [{name: a, roles: a}, {name: a, roles: b}]", "two rules are named \"a\""),
                Arguments.of("#".repeat(1024 * 1024 + 1), "larger than the limit of 1 MiB"),
                Arguments.of("[".repeat(500_000), "nested more than 32 deep"),
                Arguments.of("[" + "a,".repeat(50_000) + "a]", "the file is too large: the limit is"),
                Arguments.of(bomb, "too large once each alias is expanded"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badFiles")
    void aBadFileGetsOneErrorWithItsCause(String text, String cause) {
        assertThat(errors(text))
                .singleElement()
                .asString()
                .startsWith("rolecall.yaml:")
                .contains(cause);
    }

    @Test
    void aFileInAnotherEncodingIsRefusedWhereItFirstShows() {
        assertThatThrownBy(() -> RulesFile.parse("f", CLEAN.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessage("f:5:21: the file is not valid UTF-8 here; save it as UTF-8");
    }

    @Test
    void everyErrorIsReportedAtOnceInTheOrderOfTheFile() {
        assertThat(errors("version: 1\nrules:\n  - {name: a, rolse: a}\n  - {name: b, roles: a b}\nclod: aws"))
                .map(line -> line.substring(0, line.indexOf(": ")))
                .containsExactly("rolecall.yaml:3:15", "rolecall.yaml:4:22", "rolecall.yaml:5:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            permit: {controlPlaneNodes: ["*"]}  | []                                    | root on any node can claim a control-plane role
            permit: {labels: ["*"]}             | []                                    | labels that others trust
            permit: {taints: ["node*"]}         | []                                    | Kubernetes' own taints
            refresh: {api: 1m}                  | []                                    | the account's one rate limit
            gate: {taint: example.com/gate}     | []                                    | --startup-taint=example.com/gate
            cloud: aws                          | {name: a, import: cluster-autoscaler} | set aws.groupTags: true
            cloud: none                         | {name: a, roles: $(tags.a)}           | there are none
            """)
    void aRiskySettingGetsAWarning(String setting, String rules, String warning) {
        assertThat(Checkout.rules("version: 1\n" + setting + "\nrules: " + rules)
                        .warnings())
                .singleElement()
                .asString()
                .matches("rolecall.yaml:\\d:\\d+: warning: .*")
                .contains(warning);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cloud: azure", "aws: {groupTags: true}"})
    void theAutoscalerImportNeedsNoWarningOnAzureOrWithGroupTags(String setting) {
        assertThat(Checkout.rules("version: 1\n" + setting + "\nrules: {name: a, import: cluster-autoscaler}")
                        .warnings())
                .isEmpty();
    }

    @Test
    void nullIsAnEmptyValueAsHelmWritesIt() {
        String file = "version: 1\nrules: [{name: a, labels: {kubernetes.io/role: %s}, roles: %s}]";

        assertThat(Checkout.rules(file.formatted("null", "~"))).isEqualTo(Checkout.rules(file.formatted("''", "[]")));
    }

    @Test
    void theBuiltInFileHasOneRuleAndEveryDefault() {
        RulesFile file = RulesFile.builtIn();

        assertThat(file).isEqualTo(Checkout.rules("version: 1\nrules: [{name: role-tag, roles: [$(tags.node-role)]}]"));
        assertThat(file.cloud()).isEqualTo(CloudSettings.DEFAULT);
    }

    private static List<String> errors(String text) {
        return catchThrowableOfType(InvalidFileException.class, () -> Checkout.rules(text))
                .getMessage()
                .lines()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithNoByteOrderMarkIsRefusedByName(String charset) {
        assertThatThrownBy(() -> RulesFile.parse("wide.yaml", CLEAN.getBytes(Charset.forName(charset))))
                .hasMessageContainingAll("wide.yaml:1:", "UTF-16 with no byte order mark", "save it as UTF-8");
    }
}
