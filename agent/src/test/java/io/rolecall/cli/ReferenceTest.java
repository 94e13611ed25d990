package io.rolecall.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.Cli;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.process.Environment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Keeps {@code docs/reference.md} in step with the code. Pass {@code -Drolecall.updateDocs=true} to rewrite it. */
class ReferenceTest {

    @Test
    void theReferenceHasEveryCommandAndMetricAsTheCodeDoes() throws IOException {
        Path file = Checkout.path("docs/reference.md");
        String expected = fill(fill(Files.readString(file), "commands", commands()), "metrics", metrics());
        if (Boolean.getBoolean("rolecall.updateDocs")) {
            Files.writeString(file, expected);
        }

        assertThat(file)
                .content()
                .as("run scripts/test -Drolecall.updateDocs=true")
                .isEqualTo(expected);
    }

    private static String fill(String page, String part, String content) {
        int start = page.indexOf('\n', page.indexOf("<!-- " + part + ":")) + 1;
        return page.substring(0, start) + content + page.substring(page.indexOf("<!-- end -->", start));
    }

    private static String commands() {
        PrintWriter nowhere = new PrintWriter(new StringWriter());
        Terminal terminal = new Terminal(Environment.of(Map.of()), nowhere, nowhere, false, false, Optional::empty);
        CommandSpec root = Cli.commandLine(terminal).getCommandSpec();
        StringBuilder text = new StringBuilder("Exit codes: ");
        text.append(root.usageMessage().exitCodeList().entrySet().stream()
                .map(code -> "`" + code.getKey() + "` " + code.getValue())
                .collect(joining(". ")));
        text.append(".\n\n`rolecall --version` shows the version.\n\n| Command | What it does |\n|---|---|\n");
        // A flag that several commands share is listed once, with those commands.
        Map<List<String>, List<String>> commandsByFlag = new TreeMap<>(
                Comparator.comparing((List<String> flag) -> flag.getFirst().replaceFirst("^(-., )?--", ""))
                        .thenComparing(List::getLast));
        root.subcommands().forEach((name, command) -> {
            CommandSpec spec = command.getCommandSpec();
            text.append("| `%s` | %s |\n".formatted(name, spec.usageMessage().description()[0]));
            spec.args().stream()
                    .filter(argument -> !(argument instanceof OptionSpec option && option.usageHelp()))
                    .forEach(argument -> commandsByFlag
                            .computeIfAbsent(
                                    List.of(usage(argument), argument.description()[0]), _ -> new ArrayList<>())
                            .add(name));
        });
        text.append("\n| Argument | Commands | Meaning |\n|---|---|---|\n");
        commandsByFlag.forEach((flag, names) -> text.append("| `%s` | %s | %s |\n"
                .formatted(flag.getFirst(), describe(names, root.subcommands().keySet()), flag.getLast())));
        text.append("\n```sh\n");
        root.subcommands().values().stream()
                .flatMap(command ->
                        Stream.of(command.getCommandSpec().usageMessage().footer()))
                .forEach(example -> text.append(example.strip()).append('\n'));
        return text.append("```\n").toString();
    }

    private static String usage(ArgSpec argument) {
        String names = argument instanceof OptionSpec option ? String.join(", ", option.names()) : "";
        return (names + (argument.arity().max() > 0 ? " " + argument.paramLabel() : ""))
                .strip()
                .replace("|", "\\|");
    }

    private static String describe(List<String> some, Set<String> all) {
        List<String> others = all.stream().filter(name -> !some.contains(name)).toList();
        return others.size() <= 4 ? "all but " + String.join(", ", others) : String.join(", ", some);
    }

    private static String metrics() {
        return Stream.of(Metric.values())
                .map(metric -> "| `%s` | %s | %s | %s |\n"
                        .formatted(
                                metric.id(),
                                metric.isCounter() ? "counter" : "gauge",
                                metric.label().isEmpty()
                                        ? ""
                                        : "`" + metric.label() + "`"
                                                + (metric.labelValues().isEmpty()
                                                        ? ""
                                                        : ": " + String.join(", ", metric.labelValues())),
                                metric.help()))
                .collect(joining("", "| Metric | Type | Label | Meaning |\n|---|---|---|---|\n", ""));
    }
}
