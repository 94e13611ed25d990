package io.rolecall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.cli.output.Style;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

final class CheckCommand extends Subcommand {

    private final BooleanSupplier strict = flags.toggle("--strict", "Exit with 2 if there is any warning.");
    private final BooleanSupplier controller = flags.toggle(
            "--controller",
            "Give the warnings for controller mode. A file that has verify, values that have mode: controller and an installed controller get them anyway.");
    private final CommonOptions common = new CommonOptions(flags, terminal);
    private final RulesOption rules = new RulesOption(flags, common);

    CheckCommand(Terminal terminal) {
        super(
                terminal,
                "check",
                "Validate a rules file, and warn of risky settings and of rules that can never act.",
                "rolecall check --config config/rolecall.yaml",
                "rolecall check --strict --values values.yaml");
    }

    @Override
    public Integer call() throws IOException {
        RulesFile loaded = rules.loadToTry(printer);
        RulesFile file = controller.getAsBoolean() ? loaded.forController() : loaded;
        file.warnings().forEach(printer.err()::println);
        Stream.concat(encodingNote().stream(), file.safetyWarning().stream())
                .forEach(note -> printer.say("note: " + note));
        String name = rules.installation()
                .map(RulesOption::describe)
                .or(() -> common.rulesPath().map(path -> Text.printable(path.toString())))
                .orElse("built-in rolecall.yaml");
        boolean failed = strict.getAsBoolean() && !file.warnings().isEmpty();
        String verdict = failed ? printer.paint(Style.BAD, "failed") : printer.paint(Style.GOOD, "ok");
        printer.line(name + ": " + verdict + ", "
                + Text.count(file.rules().rules().size(), "rule") + ", "
                + Text.count(file.warnings().size(), "warning"));
        return failed ? Cli.BAD_USAGE : Cli.DONE;
    }

    /** Rolecall reads any of Unicode's encodings, but Helm takes a file's bytes for UTF-8. A pipe cannot be read a second time. */
    private Optional<String> encodingNote() throws IOException {
        Path file = common.rulesPath()
                .filter(path -> common.valuesPath().isEmpty() && Files.isRegularFile(path))
                .orElse(null);
        if (file == null || rules.installation().isPresent()) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(Json.charsetOf(in.readNBytes(4)))
                    .filter(charset -> !charset.equals(UTF_8))
                    .map(charset -> "the file is in " + charset
                            + ", which the chart refuses; save it as UTF-8 before you install it");
        }
    }
}
