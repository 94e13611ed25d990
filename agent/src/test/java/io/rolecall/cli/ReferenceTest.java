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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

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
        CommandSpec common = CommandSpec.forAnnotatedObject(new WithCommonFlags(terminal));
        StringBuilder text = new StringBuilder("Exit codes: ");
        text.append(root.usageMessage().exitCodeList().entrySet().stream()
                .map(code -> "`" + code.getKey() + "` " + code.getValue())
                .collect(joining(". ")));
        text.append(
                        ". `rolecall --version` shows the version.\n\nEvery command but `completion` takes these, except that `approve`, `pause` and `resume` take no rules:\n")
                .append(table(common.args()));
        root.subcommands().forEach((name, command) -> {
            CommandSpec spec = command.getCommandSpec();
            text.append("\n### ")
                    .append(name)
                    .append("\n\n")
                    .append(spec.usageMessage().description()[0])
                    .append('\n');
            text.append(table(spec.args().stream()
                    .filter(argument -> !(argument instanceof CommandLine.Model.OptionSpec option
                            && common.findOption(option.longestName()) != null))
                    .toList()));
            text.append("\n```sh\n")
                    .append(String.join("\n", spec.usageMessage().footer()).stripIndent())
                    .append("\n```\n");
        });
        return text.toString();
    }

    private static String table(List<CommandLine.Model.ArgSpec> arguments) {
        return arguments.isEmpty()
                ? ""
                : arguments.stream()
                        .sorted(Comparator.comparingInt(argument ->
                                argument instanceof CommandLine.Model.OptionSpec option ? option.order() : -2))
                        .map(argument -> {
                            String names = argument instanceof CommandLine.Model.OptionSpec option
                                    ? String.join(", ", option.names())
                                    : "";
                            String usage =
                                    (names + (argument.arity().max() > 0 ? " " + argument.paramLabel() : "")).strip();
                            return "| `" + usage.replace("|", "\\|") + "` | " + argument.description()[0] + " |\n";
                        })
                        .collect(joining("", "\n| Argument | Meaning |\n|---|---|\n", ""));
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

    static final class WithCommonFlags extends Subcommand {
        @Mixin
        final RulesFileOptions rules = new RulesFileOptions(session);

        WithCommonFlags(Terminal terminal) {
            super(terminal);
        }

        @Override
        protected int run() {
            return 0;
        }
    }
}
