package io.rolecall.config;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A valid rules file. Each way of reading one throws {@code InvalidFileException} with everything that is wrong.
 *
 * @param warnings risky settings, each as {@code file:line:column: warning: text}. They are the controller's if the
 *     file shows that it is meant for one.
 */
public record RulesFile(RuleSet rules, CloudSettings cloud, List<String> warnings, ControllerSettings controller) {

    /** A copy of this file whose warnings are those for controller mode. */
    public RulesFile forController() {
        return new RulesFile(rules, cloud, controller.warnings(), controller);
    }

    /** It is not among the {@link #warnings}, which {@code check --strict} counts, since whoever turned safety off has chosen to. */
    public Optional<String> safetyWarning() {
        return rules.safety().isPresent()
                ? Optional.empty()
                : Optional.of(
                        "safety is off, so one wrong tag or rule changes every node at once; to have such changes held, take \"safety: off\" out");
    }

    public TagsRead tagsRead() {
        return TagsRead.of(rules).and(controller.verify());
    }

    public Verifier verifier() {
        return new Verifier(controller.verify(), cloud.cloud());
    }

    public static RulesFile load(Path file) {
        return of(YamlFile.read(file));
    }

    /** The rules that the chart would make of a Helm values file. */
    public static RulesFile loadValues(Path file) {
        return new HelmValues(file).rules();
    }

    /** The copy of {@code config/rolecall.yaml} in the jar. */
    public static RulesFile builtIn() {
        return of(builtInFile());
    }

    static YamlFile builtInFile() {
        try (InputStream in = requireNonNull(RulesFile.class.getResourceAsStream("rolecall.yaml"))) {
            return new YamlFile("built-in rolecall.yaml", in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static RulesFile parse(String fileName, byte[] content) {
        return of(new YamlFile(fileName, content));
    }

    private static RulesFile of(YamlFile file) {
        return new SettingsReader(
                        file.document("the file is empty; it needs \"version: 1\" and \"rules\""), file.diagnostics())
                .read();
    }
}
