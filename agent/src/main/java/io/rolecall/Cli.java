package io.rolecall;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.output.Printer;
import io.rolecall.command.approve.ApproveCommand;
import io.rolecall.command.check.CheckCommand;
import io.rolecall.command.cleanup.CleanupCommand;
import io.rolecall.command.daemon.ControllerCommand;
import io.rolecall.command.daemon.RunCommand;
import io.rolecall.command.doctor.DoctorCommand;
import io.rolecall.command.facts.FactsCommand;
import io.rolecall.command.init.InitCommand;
import io.rolecall.command.pause.PauseCommand;
import io.rolecall.command.pause.ResumeCommand;
import io.rolecall.command.plan.PlanCommand;
import io.rolecall.command.status.StatusCommand;
import io.rolecall.command.test.TestCommand;
import io.rolecall.config.yaml.InvalidFileException;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.process.UsageException;
import io.rolecall.process.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The top-level command, and the mapping of failures to exit codes. */
@Command(
        name = "rolecall",
        description = "Gives each Kubernetes node its roles, from what its cloud says it is.",
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:done",
            "1:failed; for plan, a rule is undecided; for test, a case fails; for doctor, a check fails; for init, there is no draft; for status --exit-code, a node is not right",
            "2:bad flags, or a bad rules or cases file",
            "4:for plan --exit-code, something would change"
        },
        footerHeading = "%nExamples:%n",
        footer = {"  rolecall plan --tag node-role=worker", "  rolecall status"})
public final class Cli {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Cli() {}

    public static int execute(Terminal terminal, String... arguments) {
        // Setting up the other commands takes time, so it is skipped when starting the agent.
        boolean agent = arguments.length > 0 && arguments[0].equals("run");
        return (agent ? commandLine(terminal, List.of(new RunCommand(terminal))) : commandLine(terminal))
                .execute(arguments);
    }

    /** Every command, from which the reference and the shell completion are generated. */
    public static CommandLine commandLine(Terminal terminal) {
        return commandLine(
                terminal,
                List.of(
                        new RunCommand(terminal),
                        new ControllerCommand(terminal),
                        new InitCommand(terminal),
                        new DoctorCommand(terminal),
                        new CheckCommand(terminal),
                        new TestCommand(terminal),
                        new PlanCommand(terminal),
                        new FactsCommand(terminal),
                        new StatusCommand(terminal),
                        new ApproveCommand(terminal),
                        new PauseCommand(terminal),
                        new ResumeCommand(terminal),
                        new CleanupCommand(terminal),
                        new CompletionCommand(terminal)));
    }

    private static CommandLine commandLine(Terminal terminal, List<Callable<Integer>> commands) {
        CommandLine root = new CommandLine(new Cli());
        root.getCommandSpec().versionProvider(() -> new String[] {"rolecall " + Version.current()});
        commands.forEach(root::addSubcommand);
        return root.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.newPrinter().hasColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((failure, _) -> badFlags(terminal.newPrinter(), failure))
                .setExecutionExceptionHandler((failure, _, _) -> failed(terminal.newPrinter(), failure));
    }

    private static int badFlags(Printer printer, CommandLine.ParameterException failure) {
        Optional<String> badValue = explainValue(failure);
        printer.say(badValue.orElse(String.valueOf(failure.getMessage())));
        if (badValue.isPresent()) {
            return ExitCode.BAD_USAGE;
        }
        if (failure instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            CommandSpec command = failure.getCommandLine().getCommandSpec();
            List<String> known = Stream.concat(
                            command.subcommands().keySet().stream(), command.optionsMap().keySet().stream())
                    .toList();
            Spelling.closest(unmatched.getUnmatched().getFirst(), known)
                    .ifPresent(meant -> printer.aside("Did you mean " + meant + "?"));
            if (known.contains("--config")
                    && unmatched.getUnmatched().getFirst().matches(".*\\.(ya?ml|json)")) {
                printer.aside("A rules file goes after --config.");
            }
        }
        printer.aside("Try '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.BAD_USAGE;
    }

    /** What is wrong with a flag's value, if that is the trouble. */
    private static Optional<String> explainValue(CommandLine.ParameterException failure) {
        if (failure.getCause() instanceof UsageException refusal) {
            return Optional.of(String.valueOf(refusal.getMessage()));
        }
        if (failure.getArgSpec() instanceof CommandLine.Model.OptionSpec option
                && option.type().isEnum()
                && failure.getValue() != null) {
            List<String> choices = Stream.of(option.type().getEnumConstants())
                    .map(Object::toString)
                    .toList();
            return Optional.of(option.names()[0] + " is " + Text.quote(failure.getValue()) + "; "
                    + Spelling.suggest(failure.getValue(), choices));
        }
        return Optional.empty();
    }

    private static int failed(Printer printer, Exception failure) throws Exception {
        switch (failure) {
            case InvalidFileException _ -> printer.aside(String.valueOf(failure.getMessage()));
            case UsageException _, IOException _ -> printer.say(String.valueOf(failure.getMessage()));
            default -> throw failure;
        }
        return failure instanceof UsageException ? ExitCode.BAD_USAGE : ExitCode.FAILED;
    }
}
