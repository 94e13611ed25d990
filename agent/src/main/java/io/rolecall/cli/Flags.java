package io.rolecall.cli;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.support.Durations;
import io.rolecall.support.UsageException;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Declares one command's flags, each of which is a supplier of what the user gave.
 */
final class Flags {
    private final CommandSpec spec;

    Flags(Object command, String name, String description, String... examples) {
        spec = CommandSpec.wrapWithoutInspection(command).name(name);
        spec.usageMessage()
                .description(description)
                .sortOptions(false)
                .footerHeading("%nExamples:%n")
                .footer(Stream.of(examples).map(example -> "  " + example).toArray(String[]::new));
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
    }

    CommandSpec spec() {
        return spec;
    }

    BooleanSupplier toggle(String name, String description) {
        OptionSpec option = add(
                OptionSpec.builder(name).type(boolean.class).initialValue(false).description(description));
        return () -> option.<Boolean>getValue();
    }

    Supplier<Optional<String>> text(String name, String label, String description) {
        return text(List.of(name), label, description);
    }

    Supplier<Optional<String>> text(List<String> names, String label, String description) {
        OptionSpec option = add(OptionSpec.builder(names.toArray(String[]::new))
                .type(String.class)
                .paramLabel(label)
                .description(description));
        return () -> Optional.ofNullable(option.getValue());
    }

    Supplier<Optional<Path>> file(String name, String description) {
        OptionSpec option =
                add(OptionSpec.builder(name).type(File.class).paramLabel("FILE").description(description));
        return () -> Optional.ofNullable(option.<File>getValue()).map(File::toPath);
    }

    Supplier<List<String>> repeated(String name, String label, String description) {
        OptionSpec option = add(OptionSpec.builder(name)
                .type(List.class)
                .auxiliaryTypes(String.class)
                .paramLabel(label)
                .description(description));
        return () -> requireNonNullElse(option.<List<String>>getValue(), List.of());
    }

    Supplier<Duration> duration(String name, String standard, String description) {
        Supplier<Optional<String>> given = text(name, "DURATION", description + " Default: " + standard + ".");
        return () -> {
            String text = given.get().orElse(standard);
            return Durations.parse(text)
                    .filter(duration -> duration.toSeconds() >= 1)
                    .orElseThrow(() -> new UsageException(
                            name + " is " + Text.quote(text) + "; give a duration of 1s or more, such as 90s or 5m"));
        };
    }

    /** One of the choices; the first is the default. */
    Supplier<String> choice(List<String> names, String... choices) {
        OptionSpec option = add(OptionSpec.builder(names.toArray(String[]::new))
                .type(String.class)
                .paramLabel(String.join("|", choices))
                .completionCandidates(List.of(choices))
                .description("Default: " + choices[0] + "."));
        return () -> {
            String given = requireNonNullElse(option.<String>getValue(), choices[0]);
            if (!List.of(choices).contains(given)) {
                throw new UsageException(names.getFirst() + " is " + Text.quote(given) + "; "
                        + Spelling.suggest(given, List.of(choices)));
            }
            return given;
        };
    }

    /** The label selector; empty if none is given. The apiserver judges its syntax, as it does for kubectl. */
    Supplier<String> selector() {
        Supplier<Optional<String>> given =
                text(List.of("-l", "--selector"), "SELECTOR", "Only the Nodes with these labels, as in kubectl.");
        return () -> given.get().orElse("");
    }

    Supplier<String> output(String... formats) {
        return choice(List.of("-o", "--output"), formats);
    }

    Supplier<Optional<String>> argument(String label, String description) {
        PositionalParamSpec parameter = PositionalParamSpec.builder()
                .index("0")
                .arity("0..1")
                .type(String.class)
                .paramLabel(label)
                .description(description)
                .build();
        spec.addPositional(parameter);
        return () -> Optional.ofNullable(parameter.getValue());
    }

    /** Any number of words, given after the flags. */
    Supplier<List<String>> arguments(String label, String description) {
        PositionalParamSpec parameter = PositionalParamSpec.builder()
                .arity("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .paramLabel(label)
                .description(description)
                .build();
        spec.addPositional(parameter);
        return () -> requireNonNullElse(parameter.<List<String>>getValue(), List.of());
    }

    /** One or more files, given after the flags. */
    Supplier<List<Path>> files(String label, String description) {
        PositionalParamSpec parameter = PositionalParamSpec.builder()
                .arity("1..*")
                .required(true)
                .type(List.class)
                .auxiliaryTypes(File.class)
                .paramLabel(label)
                .description(description)
                .build();
        spec.addPositional(parameter);
        return () -> parameter.<List<File>>getValue().stream().map(File::toPath).toList();
    }

    private OptionSpec add(OptionSpec.Builder builder) {
        OptionSpec option = builder.build();
        spec.addOption(option);
        return option;
    }
}
