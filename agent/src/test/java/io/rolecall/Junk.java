package io.rolecall;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Damaged input, for the tests that fuzz the parsers. */
public final class Junk {
    public static final String SEED = "20260101";

    private Junk() {}

    public static Arbitrary<String> fragments() {
        return Arbitraries.oneOf(
                Arbitraries.of(
                        "",
                        ":",
                        ": ",
                        "=",
                        ",",
                        "- ",
                        "[",
                        "]",
                        "{",
                        "}",
                        "\"",
                        "'",
                        "\\",
                        "\\U99999999",
                        "\n",
                        "\t",
                        "&a ",
                        "*a",
                        "<<: ",
                        "!!map ",
                        "? ",
                        "|",
                        "---\n",
                        "%YAML 9.9\n",
                        "$(",
                        ")",
                        "${",
                        "null",
                        "99999999999",
                        "-1",
                        "NoSchedule",
                        "\u001b[2J",
                        "\u202e",
                        "\ud800",
                        "日本"),
                Arbitraries.strings().ofMaxLength(4));
    }

    /** The text with a few stretches replaced. */
    public static Arbitrary<String> damaged(String text) {
        Arbitrary<UnaryOperator<String>> edit = Combinators.combine(
                        Arbitraries.integers()
                                .between(0, 9999)
                                .withDistribution(net.jqwik.api.RandomDistribution.uniform()),
                        Arbitraries.integers().between(0, 12),
                        fragments())
                .as((where, length, insert) -> before -> {
                    int start = where % (before.length() + 1);
                    return before.substring(0, start)
                            + insert
                            + before.substring(Math.min(before.length(), start + length));
                });
        return edit.list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(edits -> edits.stream().reduce(text, (sofar, next) -> next.apply(sofar), (_, last) -> last));
    }

    /** The JSON object with its text damaged or, as often, still valid but with values of the wrong kind. */
    public static Arbitrary<String> damagedJson(String json) {
        Arbitrary<String> misfit = Arbitraries.of(
                "null",
                "[]",
                "{}",
                "[null]",
                "[[]]",
                "[{}]",
                "{\"a\": {}}",
                "\"\"",
                "\"\\u001b[2J\"",
                "true",
                "-1",
                "1e999",
                "\"+1000000000-12-31T23:59:59Z\"",
                "\"-1000000000-01-01T00:00:00Z\"");
        return Arbitraries.oneOf(
                damaged(json),
                Combinators.combine(
                                Arbitraries.of(pointers(Json.parseObject(json).orElseThrow(), "")), misfit)
                        .as((pointer, value) -> replaced(json, JsonPointer.compile(pointer), value)));
    }

    /** A file with this content, which lasts until the tests end. */
    public static Path file(String content) throws IOException {
        Path file = Files.createTempFile("junk", "");
        file.toFile().deleteOnExit();
        return Files.write(file, content.getBytes(UTF_8));
    }

    private static List<String> pointers(JsonNode node, String path) {
        List<String> all = new ArrayList<>(path.isEmpty() ? List.of() : List.of(path));
        node.properties()
                .forEach(field -> all.addAll(
                        pointers(field.getValue(), path + "/" + field.getKey().replace("/", "~1"))));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            all.addAll(pointers(node.get(i), path + "/" + i));
        }
        return all;
    }

    private static String replaced(String json, JsonPointer pointer, String value) {
        JsonNode root = Json.parseObject(json).orElseThrow();
        if (root.at(pointer.head()) instanceof ArrayNode list) {
            list.set(pointer.last().getMatchingIndex(), "HERE");
        } else {
            ((ObjectNode) root.at(pointer.head())).put(pointer.last().getMatchingProperty(), "HERE");
        }
        return Json.write(root).replace("\"HERE\"", value);
    }
}
