package io.rolecall.command.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.output.Style;
import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.TextFile;
import io.rolecall.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Validate a rules file, and warn of risky settings and of rules that can never act.",
        footer = {"  rolecall check --config config/rolecall.yaml", "  rolecall check --strict --values values.yaml"})
public final class CheckCommand extends Subcommand {
    @Option(names = "--strict", description = "Exit with 2 if there is any warning.")
    boolean strict;

    @Option(
            names = "--controller",
            description =
                    "Give the warnings for controller mode. A file that has verify, values that have mode: controller and an installed controller get them anyway.")
    boolean controller;

    @Mixin
    final RulesOptions rules = new RulesOptions(session);

    public CheckCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        RulesFile loaded = rules.loadNotingBuiltIn();
        RulesFile file = controller ? loaded.forController() : loaded;
        file.warnings().forEach(printer::aside);
        Stream.concat(encodingNote().stream(), file.safetyWarning().stream())
                .forEach(note -> printer.say("note: " + note));
        String name = rules.installation()
                .map(RulesOptions::describe)
                .or(() -> rules.path().map(path -> Text.printable(path.toString())))
                .orElse("built-in rolecall.yaml");
        boolean failed = strict && !file.warnings().isEmpty();
        String verdict = failed ? printer.paint(Style.BAD, "failed") : printer.paint(Style.GOOD, "ok");
        printer.line(name + ": " + verdict + ", "
                + Text.count(file.rules().rules().size(), "rule") + ", "
                + Text.count(file.warnings().size(), "warning"));
        return failed ? ExitCode.BAD_USAGE : ExitCode.DONE;
    }

    /** Rolecall reads any of Unicode's encodings, but Helm takes a file's bytes for UTF-8. A pipe cannot be read a second time. */
    private Optional<String> encodingNote() throws IOException {
        Path file = rules.path()
                .filter(path -> rules.valuesPath().isEmpty() && Files.isRegularFile(path))
                .orElse(null);
        if (file == null || rules.installation().isPresent()) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(TextFile.charsetOf(in.readNBytes(4)))
                    .filter(charset -> !charset.equals(UTF_8))
                    .map(charset -> "the file is in " + charset
                            + ", which the chart refuses; save it as UTF-8 before you install it");
        }
    }
}
