package io.rolecall.command.test;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.output.Style;
import io.rolecall.config.RuleCase;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description =
                "Try the rules on made-up machines, with no cloud or cluster, and compare each Node with what is expected.",
        footer = {"  rolecall test --config config/recipes/eks/rolecall.yaml config/recipes/eks/rolecall.cases.yaml"})
public final class TestCommand extends Subcommand {
    private record Judged(String name, String place, List<String> differences) {}

    @Parameters(paramLabel = "CASES", arity = "1..*", description = "Files of cases.")
    List<Path> files = new ArrayList<>();

    @Mixin
    final RulesOptions rulesOption = new RulesOptions(session);

    public TestCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        RulesFile rules = rulesOption.loadNotingBuiltIn();
        // Every file is read first, so that a bad one stops the run before any result is shown. Only the results are
        // kept, so any number of files fit.
        List<Judged> cases = files.stream()
                .flatMap(file -> RuleCase.load(file, rules).stream())
                .map(each -> new Judged(each.name(), each.place(), new CaseResult(each, rules.rules()).differences()))
                .toList();
        int failed = 0;
        for (Judged each : cases) {
            List<String> differences = each.differences();
            String name = Text.printable(each.name());
            if (differences.isEmpty()) {
                printer.line(printer.paint(Style.GOOD, "ok") + "    " + name);
            } else {
                failed++;
                printer.line(
                        printer.paint(Style.BAD, "FAIL") + "  " + name + " (" + Text.printable(each.place()) + ")");
                differences.forEach(line -> printer.line("      " + Text.printable(line)));
            }
        }
        printer.line("");
        printer.line(
                Text.count(cases.size(), "case") + ": " + (cases.size() - failed) + " passed, " + failed + " failed.");
        return failed == 0 ? ExitCode.DONE : ExitCode.FAILED;
    }
}
