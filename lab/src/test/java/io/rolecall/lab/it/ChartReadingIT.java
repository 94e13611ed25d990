package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.InvalidFileException;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.node.Effect;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The chart makes the policy from Helm's reading of the rules file, and the agent makes its own reading. For any file,
 * they must agree on the permit and the gate, or one of them must refuse it.
 */
class ChartReadingIT {
    private static final int GENERATED_FILES = 150;

    /** The chart's own helpers, with one template that prints what they read. */
    private static final Path CHART = printingChart();

    private static final List<String> STARTS = List.of(
            "",
            "",
            "",
            "---\n",
            "\uFEFF",
            "---\n---\n",
            "# note\n---\n# none\n...\n---\n",
            "null\n---\n",
            "%YAML 1.1\n---\n",
            "%TAG ! tag:yaml.org,2002:\n---\n",
            "--- !!map\n",
            "#\u2028permit: {labels: '*'}\n",
            "#\u0085permit: {labels: '*'}\n");
    private static final List<String> SCALARS = List.of(
            "x",
            "x",
            "a/*",
            "a/*",
            "'*'",
            "\"te?m\"",
            "\"yes\"",
            "'Null'",
            "\"\\x2a\"",
            "&a y",
            "null",
            "~",
            "\"a<<b\"",
            "te?m",
            "yes",
            "No",
            "on",
            "y",
            "Null",
            "NULL",
            "010",
            "0x1F",
            "1_000",
            "1.10",
            "1e3",
            ".inf",
            "1:30",
            "2001-01-01",
            "!!binary Kg==",
            "!binary Kg==",
            "!!str 1.10",
            "!!null ''",
            "! yes",
            "&a??? ",
            "?x",
            "a:b",
            "=",
            "x\u0085");
    private static final List<String> MAPS = List.of(
            "{%1$s: %2$s}",
            "\n  %1$s: %2$s",
            "\n  %1$s: %2$s\n  <<: {%1$s: %3$s}",
            "\n  <<: {%1$s: %3$s}\n  %1$s: %2$s",
            "\n  <<: [{%1$s: %2$s}, {%1$s: %3$s}]",
            "\n  \"<<\": {%1$s: %2$s}",
            "\n  \"\\x3c<\": {<<: {%1$s: %3$s}, %1$s: %2$s}",
            "\n  %1$s:\n  <<: {%1$s: %3$s}",
            "\n  !!str %1$s: %2$s",
            "{} #\u0085#\n");

    private static Path printingChart() {
        Path chart = Scratch.directory("chart").resolve("chart");
        Shell.output("cp", "-r", Chart.PATH.toString(), chart.toString());
        Scratch.write(chart.resolve("templates/bounds.yaml"), "{{ include \"rolecall.bounds\" . }}");
        return chart;
    }

    private static Shell.Result helmsReading(String flag) {
        return Shell.run(
                List.of(Project.tool("helm"), "template", CHART.toString(), "--show-only=templates/bounds.yaml", flag));
    }

    private static Shell.Result helmsReadingOfFile(String text) {
        return helmsReading("--set-file=configFile=" + Scratch.file("rules.yaml", text));
    }

    private static Optional<RuleSet> agentsReading(String text) {
        try {
            return Optional.of(
                    RulesFile.parse("rules.yaml", text.getBytes(UTF_8)).rules());
        } catch (InvalidFileException e) {
            return Optional.empty();
        }
    }

    private static void assertAgree(String text, RuleSet agent, Shell.Result helm) {
        JsonNode bounds = Json.parseObject(helm.check().substring(helm.out().indexOf('{')))
                .orElseThrow();
        Map.of(
                        "labels", agent.permit().labels(),
                        "taints", agent.permit().taints(),
                        "controlPlaneNodes", agent.permit().controlPlaneNodes())
                .forEach((field, globs) -> assertThat(bounds.path(field)
                                .valueStream()
                                .map(JsonNode::asString)
                                .filter(ChartReadingIT::canMatchAKey))
                        .as("%s in:%n%s", field, text)
                        .containsExactlyElementsOf(globs.stream()
                                .map(TextPattern::pattern)
                                .filter(ChartReadingIT::canMatchAKey)
                                .toList()));
        assertThat(bounds.path("effects")
                        .valueStream()
                        .map(effect -> Effect.of(effect.asString()).orElseThrow()))
                .as(text)
                .hasSameElementsAs(agent.permit().effects());
        assertThat(Json.text(bounds, "gate")).as(text).isEqualTo(agent.gate().taint());
    }

    private static boolean canMatchAKey(String glob) {
        return glob.matches("[\\w./*?-]+");
    }

    private static String generate(Random random) {
        Function<List<String>, String> any = choices -> choices.get(random.nextInt(choices.size()));
        Supplier<String> globs =
                () -> any.apply(List.of("%s", "[%s]", "[x, %s]")).formatted(any.apply(SCALARS));
        String section = switch (random.nextInt(5)) {
            case 0 ->
                any.apply(List.of("gate: ", "gate: ", "!!binary gate: "))
                        + any.apply(MAPS).formatted("taint", any.apply(SCALARS), "other");
            case 1 -> "permit: " + any.apply(MAPS).formatted("effects", "[NoSchedule]", "NoExecute");
            case 2 -> "permit: {labels: x}\n<<: {permit: {labels: " + globs.get() + ", taints: '*'}}";
            default ->
                "permit: "
                        + any.apply(MAPS)
                                .formatted(
                                        any.apply(List.of("labels", "taints", "controlPlaneNodes")),
                                        globs.get(),
                                        "['*']");
        };
        return any.apply(STARTS) + "version: 1\n" + section + "\nrules: []\n";
    }

    @Test
    void generatedFilesAreReadAlikeOrRefused() {
        Random random = new Random(20260101);
        int agreed = 0;
        for (int i = 0; i < GENERATED_FILES; i++) {
            String text = generate(random);
            Optional<RuleSet> agent = agentsReading(text);
            if (agent.isPresent()) {
                Shell.Result helm = helmsReadingOfFile(text);
                if (helm.exit() == 0) {
                    assertAgree(text, agent.get(), helm);
                    agreed++;
                } else {
                    assertThat(helm.err()).as(text).contains("the rules file");
                }
            }
        }
        assertThat(agreed).isGreaterThan(GENERATED_FILES / 4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "version: 1\nrules: []\npermit:\n  labels: [x]\n  <<: {labels: ['*'], taints: [t]}\n",
                "---\n---\nversion: 1\nrules: []\npermit: {labels: [x]}\n",
                "version: 1\nrules: []\npermit: {labels: Null}\n",
                "version: 1 # wow!\u0085permit: {labels: '*'}\nrules: [{name: \"a!\", when: &w {tags: {a: yes}}, unless: {<<: *w}, roles: b}]\n"
            })
    void helmReadsTheseAsTheAgentDoes(String text) {
        assertAgree(text, agentsReading(text).orElseThrow(), helmsReadingOfFile(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "permit: {labels: [!!binary Kg==]}",
                "permit: {labels: [yes]}",
                "permit: {taints: 010}",
                "gate: {taint: no}"
            })
    void theChartRefusesWhatItCannotReadAsTheAgentDoes(String setting) {
        assertThat(helmsReadingOfFile("version: 1\nrules: []\n" + setting).err())
                .contains("put it in quotes");
    }

    @Test
    void rulesGivenAsValuesAreReadAsHelmWritesThemOrRefused() {
        String file = "version: 1\nrules: []\npermit: {labels: [\"Null\", \"no\", \"1e3\"]}";
        Function<String, Shell.Result> asValues =
                text -> helmsReading("--values=" + Scratch.file("values.yaml", "config:\n" + text.indent(2)));

        assertAgree(file, agentsReading(file).orElseThrow(), asValues.apply(file));
        assertThat(asValues.apply(file.replace("\"no\"", "no")).err()).contains("permit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "config: {roleValue: yes, rules: null, version: 1}",
                "config: {rules: [{name: a, required: on, when: {tags: {no: [Off, 'no', 1.10, 010, 0x1F, 1_000, 1e3, -0.5, 1:30, 2001-01-01, !!str y]}}, roles: r}]}",
                "config: {gate: {timeout: 1m, <<: {timeout: 2m}}, refresh: {<<: {api: 1h}, api: 2h}}",
                "config: {rules: [{name: a, labels: {node-role.kubernetes.io/b: NULL, kubernetes.io/role: 7}}]}",
                "config: {version: 1}\nconfigFile: |\n  version: 1\n  roleValue: yes\n  rules: []\n"
            })
    void valuesAreReadAsTheChartRendersThem(String text) {
        Path values = Scratch.file("values.yaml", text);
        Shell.Result helm = Shell.run(List.of(
                Project.tool("helm"),
                "template",
                CHART.toString(),
                "--show-only=templates/daemonset.yaml",
                "--values=" + values));
        if (helm.exit() != 0) {
            assertThat(text).as(helm.err()).contains("rules: null");
            assertThatThrownBy(() -> RulesFile.loadValues(values)).isInstanceOf(InvalidFileException.class);
            return;
        }
        String rendered = Json.text(
                YamlFile.load(Scratch.file("daemonset.yaml", helm.out())).at("/spec/template/metadata/annotations"),
                "rolecall.io/rules");
        RulesFile expected = RulesFile.parse("rendered", rendered.getBytes(UTF_8));

        assertThat(RulesFile.loadValues(values).rules()).as(rendered).isEqualTo(expected.rules());
        assertThat(RulesFile.loadValues(values).cloud()).isEqualTo(expected.cloud());
    }
}
