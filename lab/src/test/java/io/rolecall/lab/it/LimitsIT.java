package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.Text;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Valid input at the documented limits, under the agent's small heap. */
class LimitsIT extends Scene {
    private static String repeated(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }

    private static String rules(int count, IntFunction<String> body) {
        return "version: 1\npermit: {labels: [x/*, " + ROLE + "*]}\nrules:\n"
                + repeated(count, "\n", i -> "- {name: r" + i + ", " + body.apply(i) + "}");
    }

    static Stream<Arguments> largeInputs() {
        String roles = "v=" + repeated(200, ",", i -> "r" + i);
        String tooMany = "more than 10000 keys";
        return Stream.of(
                Arguments.of(
                        "a long tag name",
                        rules(1, _ -> "roles: $(tags." + "a".repeat(4000) + ")"),
                        "a".repeat(3999) + "b=c",
                        "is absent"),
                Arguments.of(
                        "many near misses",
                        rules(2300, i -> "roles: $(tags." + "a".repeat(400) + i + ")"),
                        repeated(500, " ", i -> "a".repeat(400) + "x" + i + "yz=c"),
                        "is absent"),
                Arguments.of(
                        "50,000 values",
                        rules(9900, i -> "roles: r" + i),
                        "a=b",
                        "more keys than the state annotation can record"),
                Arguments.of(
                        "1 MiB of roles",
                        rules(1, _ -> "roles: \"" + repeated(140_000, ",", i -> "r" + i) + "\""),
                        "a=b",
                        tooMany),
                Arguments.of(
                        "1 MiB of placeholders",
                        rules(1, _ -> "roles: \"" + "$(tags.v),".repeat(100_000) + "\""),
                        roles,
                        "more than 65536 characters"),
                Arguments.of("many roles from a tag", rules(9900, _ -> "roles: $(tags.v)"), roles, tooMany),
                Arguments.of(
                        "many imports",
                        rules(7000, _ -> "import: {labelPrefix: l/}"),
                        repeated(500, " ", i -> "l/x/t" + i + "=v"),
                        tooMany),
                Arguments.of(
                        "many conditions and labels",
                        rules(
                                1,
                                _ -> "when: {tags: {" + repeated(500, ", ", i -> "t" + i + ": \"*\"") + "}}, labels: {"
                                        + repeated(9000, ", ", i -> "x/l" + i + ": v") + "}"),
                        repeated(500, " ", i -> "t" + i + "=" + "v".repeat(200)),
                        "more keys than the state annotation can record"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("largeInputs")
    void planGivesAnAnswer(String name, String rules, String tags, String expected) {
        Launch launch = Launch.withoutCloud().heap(352).rules(rules);
        Text.pieces(tags, " ").forEach(tag -> launch.flags("--tag", tag));

        Shell.Result result = launch.run("plan");

        assertThat(result.exit()).as("%s: %s", name, result.err()).isBetween(0, 1);
        assertThat(result.out().contains(expected))
                .as("%s gives: %s", name, expected)
                .isTrue();
    }

    @Test
    void theAgentFillsTheStateFromTheLargestFileAndReleasesItAgain() {
        node.register();
        IntStream.range(0, 499).forEach(i -> aws.tags().put("t" + i, "v".repeat(256)));

        RunningAgent agent =
                start(launch().rules(rules(9900, i -> i < 499 ? "roles: $(tags.t" + i + "|slug)" : "roles: r" + i)));
        awaitProblem(agent, "more keys than the state annotation can record");
        assertThat(node.labels()).hasSizeGreaterThan(1500);
        agent.close();

        launch().rules("version: 1\nrules: []").run("run", "--once").check();
        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname");
    }

    @Test
    void theLargestRegexesFitTheHeapAndTheStack() {
        String rules = rules(
                50,
                i -> "when: {tags: {v: {regex: \""
                        + (i % 2 == 0 ? "(".repeat(320) + "v*" + ")".repeat(320) : "(?:v?){150}v*")
                        + "\"}}}, roles: a");

        String out = Launch.withoutCloud()
                .heap(352)
                .rules(rules)
                .run("plan", "--tag", "v=" + "v".repeat(1024))
                .check();

        assertThat(out.contains("Plan: 1 to add")).isTrue();
    }

    @Test
    void testTakesManyLargeFilesOfCases() {
        String cases = "cases:\n"
                + repeated(4000, "\n", i -> "- {name: c" + i + ", tags: {node-role: a}, expect: {roles: [a]}}");
        Launch launch = Launch.withoutCloud().heap(352).rules("version: 1\n" + ROLE_RULE);
        IntStream.range(0, 10)
                .forEach(_ ->
                        launch.flags(Scratch.file("rolecall.cases.yaml", cases).toString()));

        assertThat(launch.run("test").check().endsWith("40000 passed, 0 failed.\n"))
                .isTrue();
    }

    @Test
    void aSnapshotOfAnySizeIsReadUnlessTheRulesNeedTooMuchOfIt() throws IOException {
        String tags = repeated(130, ", ", i -> "\"tag-" + i + "\": \"" + "v".repeat(255) + "\"");
        Path snapshot = Scratch.file("facts.json", "{\"nodes\": [");
        try (Writer out = Files.newBufferedWriter(snapshot, StandardOpenOption.APPEND)) {
            for (int i = 0; i < 5200; i++) {
                out.write((i == 0 ? "" : ",") + "{\"name\": \"n" + i
                        + "\", \"cloud\": \"aws\", \"tags\": {\"node-role\": \"gpu\", " + tags + "}}");
            }
            out.write("]}");
        }
        String[] plan = {
            "plan",
            "--facts",
            snapshot.toString(),
            "--node-file",
            Scratch.file("node.yaml", "metadata: {name: n5199}").toString()
        };

        assertThat(Files.size(snapshot)).isGreaterThan(172L * 1024 * 1024);
        assertThat(Launch.withoutCloud().heap(352).run(plan).check()).contains(ROLE + "gpu");
        assertThat(Launch.withoutCloud()
                        .heap(352)
                        .rules(rules(1, _ -> "forEach: {tags: [tag-*]}, roles: any"))
                        .run(plan)
                        .err())
                .contains("the limit of 200 MiB");
        Files.delete(snapshot);
    }
}
