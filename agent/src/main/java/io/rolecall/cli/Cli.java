package io.rolecall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rolecall.core.Spelling;
import io.rolecall.support.UsageException;
import io.rolecall.yaml.InvalidFileException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The top-level command, and the mapping of failures to exit codes. */
public final class Cli {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_USAGE = 2;

    /** The runtime exits with 3 when it is out of memory. */
    static final int WOULD_CHANGE = 4;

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

    private static CommandLine commandLine(Terminal terminal, List<Subcommand> commands) {
        CommandSpec root = new Flags(
                        new Cli(),
                        "rolecall",
                        "Gives each Kubernetes node its roles, from what its cloud says it is.",
                        "rolecall plan --tag node-role=worker",
                        "rolecall status")
                .spec();
        root.versionProvider(Cli::version)
                .addOption(CommandLine.Model.OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build());
        root.usageMessage()
                .exitCodeListHeading("%nExit codes:%n")
                .exitCodeList(new TreeMap<>(Map.of(
                        "0",
                        "done",
                        "1",
                        "failed; for plan, a rule is undecided; for test, a case fails; for doctor, a check fails; for init, there is no draft; for status --exit-code, a node is not right",
                        "2",
                        "bad flags, or a bad rules or cases file",
                        "4",
                        "for plan --exit-code, something would change")));
        commands.forEach(command -> root.addSubcommand(command.flags.spec().name(), command.flags.spec()));
        return new CommandLine(root)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.printer().hasColour().getAsBoolean()
                                ? CommandLine.Help.Ansi.ON
                                : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((failure, _) -> badFlags(terminal, failure))
                .setExecutionExceptionHandler((failure, _, _) -> failed(terminal, failure));
    }

    private static int badFlags(Terminal terminal, CommandLine.ParameterException failure) {
        terminal.printer().say(String.valueOf(failure.getMessage()));
        if (failure instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            CommandSpec command = failure.getCommandLine().getCommandSpec();
            List<String> known = Stream.concat(
                            command.subcommands().keySet().stream(), command.optionsMap().keySet().stream())
                    .toList();
            Spelling.closest(unmatched.getUnmatched().getFirst(), known)
                    .ifPresent(meant -> terminal.err().println("Did you mean " + meant + "?"));
            if (known.contains("--config")
                    && unmatched.getUnmatched().getFirst().matches(".*\\.(ya?ml|json)")) {
                terminal.err().println("A rules file goes after --config.");
            }
        }
        terminal.err()
                .println("Try '" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return BAD_USAGE;
    }

    private static int failed(Terminal terminal, Exception failure) throws Exception {
        switch (failure) {
            case InvalidFileException _ -> terminal.err().println(failure.getMessage());
            case UsageException _, IOException _ -> terminal.printer().say(String.valueOf(failure.getMessage()));
            default -> throw failure;
        }
        return failure instanceof UsageException ? BAD_USAGE : FAILED;
    }

    /** The version that the build wrote into the jar. */
    private static String[] version() throws IOException {
        try (InputStream in = requireNonNull(Cli.class.getResourceAsStream("version.txt"))) {
            return new String[] {"rolecall " + new String(in.readAllBytes(), UTF_8).strip()};
        }
    }
}
