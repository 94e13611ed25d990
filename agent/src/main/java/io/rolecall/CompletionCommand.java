package io.rolecall;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.Terminal;
import io.rolecall.process.UsageException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(rolecall completion)")
final class CompletionCommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "Either gives the same script.")
    String shell = "bash";

    private final Terminal terminal;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (!List.of("bash", "zsh").contains(shell)) {
            throw new UsageException("there is completion for bash and zsh only");
        }
        terminal.newPrinter().line(AutoComplete.bash("rolecall", Cli.commandLine(terminal)));
        return ExitCode.DONE;
    }
}
