package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Cli;
import io.rolecall.cli.Terminal;
import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Parses every example in the docs, and follows every link and every test's name. {@link ManualIT} runs the examples. */
class DocsIT {
    /** Words that a newcomer cannot guess. */
    private static final List<String> TERMS = List.of("gated?", "undecided", "permit");

    static Stream<Path> pages() throws IOException {
        return Example.pages();
    }

    static Stream<Example> examples() throws IOException {
        return pages().flatMap(page -> Example.on(page).stream());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void everyExampleIsValid(Example example) {
        Path file = Scratch.file(example.language().equals("hcl") ? "example.tf" : "example", example.text());
        switch (example.language()) {
            case "text" -> assertThat(example.text()).isNotBlank();
            case "json" -> assertThat(Json.parseObject(example.text())).isPresent();

            case "hcl" -> Shell.output(Project.tool("tofu"), "fmt", "-check", "-diff", file.toString());
            case "yaml" -> checkYaml(example, file);
            case "console", "sh" -> example.calls().forEach(DocsIT::checkCall);
            default -> throw new AssertionError("nothing checks an example in \"" + example.language() + "\"");
        }
    }

    private static void checkYaml(Example example, Path file) {
        switch (example.fileName().orElse("")) {
            case "rolecall.yaml" -> assertThat(RulesFile.load(file).warnings()).isEmpty();
            case "values.yaml" -> checkValues(example.text());
            default -> {
                for (String document : example.text().split("(?m)^---\n", -1)) {
                    JsonNode object = YamlFile.load(Scratch.file("document.yaml", document));
                    assertThat(object.size()).isPositive();
                }
            }
        }
    }

    private static void checkValues(String yaml) {
        assertThat(Chart.template(Chart.values(yaml)).check()).contains("kind: ServiceAccount");
        Launch.withoutCloud()
                .run("check", "--values", Scratch.file("values.yaml", yaml).toString())
                .check();
    }

    private static void checkCall(List<String> call) {
        assertThat(call)
                .filteredOn(word -> word.matches("(\\w+=)?(config|manifests)/.*"))
                .allSatisfy(word -> assertThat(Project.path(word.replaceFirst("^\\w+=", "")))
                        .exists());
        int program = call.contains("--") ? call.indexOf("--") + 1 : call.indexOf("rolecall") == 1 ? 1 : 0;
        if (call.get(program).equals("rolecall")) {
            assertThat(Cli.commandLine(Terminal.system())
                            .parseArgs(call.subList(program + 1, call.size()).toArray(String[]::new))
                            .hasSubcommand())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) {
        Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)")
                .matcher(Example.textOf(page))
                .results()
                .forEach(link -> {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertThat(Project.path(target.toString())).exists();
                    if (!link.group(2).isEmpty()) {
                        assertThat(Example.proseOf(target).lines().filter(line -> line.startsWith("#")))
                                .as("the headings of %s", target)
                                .map(line -> Text.lowerAscii(line)
                                        .replaceAll("^#+ |[^\\w -]", "")
                                        .replace(' ', '-'))
                                .contains(link.group(2));
                    }
                });
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theFirstUseOfATermOnAPageIsItsDefinitionOrALinkToOne(Path page) {
        String prose = Example.proseOf(page).replaceAll("(?m)^#.*|]\\([^)]*", "]");
        for (String term : page.endsWith("glossary.md") ? List.<String>of() : TERMS) {
            Matcher first = Pattern.compile("(?i).{0,30}?(?<![\\w.])(" + term + ")\\b.{0,30}")
                    .matcher(prose);
            if (first.find()) {
                assertThat(first.group()).as("%s", page).containsPattern("(?i)[\\[*][\\w` ]*" + term + "[\\w` .]*[]*]");
            }
        }
    }

    @Test
    void everyTestThatThePageOfFaultsNamesExists() throws IOException {
        StringBuilder sources = new StringBuilder();
        for (String directory : List.of("agent/src/test/java", "lab/src/test/java")) {
            try (Stream<Path> paths = Files.walk(Project.path(directory))) {
                paths.filter(Files::isRegularFile).map(Scratch::read).forEach(sources::append);
            }
        }

        assertThat(Pattern.compile("`([a-z]+\\d*[A-Z]\\w{14,})`")
                        .matcher(Scratch.read(Project.path("docs/development/faults.md")))
                        .results())
                .hasSizeGreaterThan(20)
                .allSatisfy(name -> assertThat(sources.indexOf("void " + name.group(1) + "("))
                        .as(name.group(1))
                        .isPositive());
    }

    @Test
    void theUsersManualStaysShort() throws IOException {
        List<Path> manual = pages().filter(page -> page.toString().matches("README.md|docs/[^/]+"))
                .toList();
        assertThat(manual).hasSizeBetween(10, 20);
        assertThat(manual.stream()
                        .mapToInt(
                                page -> Text.pieces(Example.textOf(page), " \n").size())
                        .sum())
                .isLessThanOrEqualTo(16_000);
    }
}
