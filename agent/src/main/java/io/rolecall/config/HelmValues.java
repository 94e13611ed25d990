package io.rolecall.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.config.yaml.Yaml11;
import io.rolecall.config.yaml.YamlFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads the rules from a Helm values file as the chart would. It has {@code configFile}, or else {@code config} is laid over
 * the chart's default, after Helm has read it as YAML 1.1 and written it out again, which respells some unquoted values.
 */
final class HelmValues {

    /** The fields that mean the same in any spelling of true or false, so that Helm's respelling of them is no surprise. */
    private static final Set<String> FLAGS = Set.of("required", "groupTags", "warmPools", "names", "safety");

    /** Up to here, Helm writes any number with no exponent and no loss of digits. */
    private static final BigDecimal LARGEST_PLAIN_NUMBER = new BigDecimal("1e15");

    private final Path path;
    private final YamlFile file;
    private final Diagnostics diagnostics;

    HelmValues(Path path) {
        this.path = path;
        file = YamlFile.read(path);
        diagnostics = file.diagnostics();
    }

    RulesFile rules() {
        Section values = new Section(
                file.documentAsHelm().orElse(new Yaml.Mapping(Position.START, Map.of())), "the file", diagnostics);
        RulesFile rules = rules(values);
        if (values.text("mode").filter(mode -> mode.text().equals("controller")).isEmpty()) {
            return rules;
        }
        String selector = values.section("controller", "controller")
                .text("selector")
                .map(Yaml.Scalar::text)
                .orElse("");
        return new RulesFile(
                        rules.rules(),
                        rules.cloud(),
                        rules.warnings(),
                        rules.controller().chosenWith(selector))
                .forController();
    }

    private RulesFile rules(Section values) {
        String text = values.text("configFile").map(Yaml.Scalar::text).orElse("");
        diagnostics.throwIfErrors();
        if (!text.isEmpty()) {
            Map<String, Yaml.Field> builtIn =
                    ((Yaml.Mapping) RulesFile.builtInFile().document("")).fields();
            if (values.section("config", "config").fields().stream()
                    .anyMatch(field -> !builtIn.containsKey(field.name())
                            || !content(field.value())
                                    .equals(content(builtIn.get(field.name()).value())))) {
                throw diagnostics.fatal(
                        values.at("config"),
                        "both config and configFile are set, which the chart refuses; keep the rules in one of them");
            }
            return RulesFile.parse(path + " (configFile)", text.getBytes(UTF_8));
        }
        if (values.find("config").isEmpty()) {
            diagnostics.warning(
                    Position.START,
                    "the file has neither config nor configFile at its top level, so the chart would use its default rules");
        }
        Map<String, Yaml.Field> config =
                new LinkedHashMap<>(((Yaml.Mapping) RulesFile.builtInFile().document("")).fields());
        for (Yaml.Field field : values.section("config", "config").fields()) {
            Yaml value = respelt(field.value(), field.name());
            // To Helm, null takes away the chart's default.
            config.compute(
                    field.name(),
                    (name, _) -> value.isNull() ? null : new Yaml.Field(field.at(), name, value, field.quoted()));
        }
        if (values.find("config").filter(Yaml::isNull).isPresent()) {
            config.clear();
        }
        return new SettingsReader(new Yaml.Mapping(values.at("config"), config), diagnostics).read();
    }

    /** The value without its places and quotes, for comparing. */
    private static Object content(Yaml value) {
        return switch (value) {
            case Yaml.Scalar scalar -> scalar.text();
            case Yaml.Sequence list ->
                list.items().stream().map(HelmValues::content).toList();
            case Yaml.Mapping mapping ->
                mapping.fields().values().stream().collect(toMap(Yaml.Field::name, field -> content(field.value())));
        };
    }

    private Yaml respelt(Yaml value, String field) {
        return switch (value) {
            case Yaml.Scalar scalar ->
                scalar.quoted()
                        ? scalar
                        : new Yaml.Scalar(
                                scalar.at(), respelt(scalar.text(), scalar.at(), FLAGS.contains(field)), false);
            case Yaml.Sequence list ->
                new Yaml.Sequence(
                        list.at(),
                        list.items().stream().map(item -> respelt(item, field)).toList());
            case Yaml.Mapping mapping -> {
                // Helm sorts the keys of a map as it writes them.
                Map<String, Yaml.Field> fields = new TreeMap<>();
                for (Yaml.Field each : mapping.fields().values()) {
                    String name = each.quoted() ? each.name() : respelt(each.name(), each.at(), false);
                    fields.put(name, new Yaml.Field(each.at(), name, respelt(each.value(), name), each.quoted()));
                }
                yield new Yaml.Mapping(mapping.at(), fields);
            }
        };
    }

    private String respelt(String text, Position at, boolean isFlag) {
        String written = Yaml11.asBoolean(text)
                .map(String::valueOf)
                .or(() -> Yaml11.asNumber(text).map(number -> spell(number, text, at)))
                .orElse(Yaml11.isNull(text) && text.equalsIgnoreCase("null") ? "null" : text);
        if (!written.equals(text) && !isFlag) {
            diagnostics.warning(
                    at, "Helm reads " + text + " as " + written + "; put it in quotes if you mean the text");
        }
        return written;
    }

    /** How Helm writes a number that was typed as this text. */
    private String spell(BigDecimal number, String text, Position at) {
        double size = number.abs().doubleValue();
        boolean plain = number.scale() <= 0
                ? number.abs().compareTo(LARGEST_PLAIN_NUMBER) < 0
                : size >= 1e-4 && size < 1e6 && number.precision() <= 15;
        if (!plain) {
            diagnostics.error(at, "Helm would rewrite the number " + text + " in another form; put it in quotes");
        }
        return plain ? number.toPlainString() : text;
    }
}
