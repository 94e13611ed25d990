package io.rolecall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.cli.output.Printer;
import io.rolecall.process.Environment;
import io.rolecall.process.StandardStreams;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a command sees of its process.
 *
 * @param interactive whether {@code out} is a terminal
 * @param watched whether {@code err} is a terminal, on which progress can be shown
 * @param keyboard gives standard input if that is a terminal, at which a person can answer a question
 */
public record Terminal(
        Environment environment,
        PrintWriter out,
        PrintWriter err,
        boolean interactive,
        boolean watched,
        Supplier<Optional<BufferedReader>> keyboard) {

    public static Terminal system() {
        return new Terminal(
                Environment.of(System.getenv()),
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                StandardStreams.isTerminal(StandardStreams.OUTPUT),
                StandardStreams.isTerminal(StandardStreams.ERROR),
                () -> StandardStreams.isTerminal(StandardStreams.INPUT)
                        ? Optional.of(new BufferedReader(new InputStreamReader(System.in, UTF_8)))
                        : Optional.empty());
    }

    public Printer newPrinter() {
        boolean dumb = environment.get("TERM").equals(Optional.of("dumb"));
        return new Printer(out, err, !dumb && environment.get("NO_COLOR").isEmpty() && interactive, !dumb && watched);
    }
}
