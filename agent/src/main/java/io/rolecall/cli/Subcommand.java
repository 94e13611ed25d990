package io.rolecall.cli;

import io.rolecall.cli.output.Printer;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command. It returns its exit code, and throws {@link UsageException} or {@link IOException} with a message for the user. */
@Command(sortOptions = false, footerHeading = "%nExamples:%n")
public abstract class Subcommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Mixin
    protected final Session session;

    protected final Printer printer;

    protected Subcommand(Terminal terminal) {
        session = new Session(terminal);
        printer = session.printer();
    }

    protected abstract int run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (session) {
            return run();
        }
    }
}
