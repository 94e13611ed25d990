package io.rolecall.config;

import io.rolecall.cloud.CloudOption;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.config.yaml.Yaml11;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.Permit;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Safety;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import io.rolecall.core.rules.Verify;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the top level of the rules file. */
final class SettingsReader {
    static final List<String> FIELDS = Stream.concat(
                    Stream.of(
                            "version",
                            "cloud",
                            "refresh",
                            "gate",
                            "safety",
                            "roleValue",
                            "permit",
                            "maps",
                            "rules",
                            "verify"),
                    CloudProviders.all().stream()
                            .map(provider -> provider.cloud().id()))
            .toList();
    static final List<String> REFRESH_FIELDS = List.of("metadata", "api");
    static final List<String> GATE_FIELDS = List.of("taint", "timeout");
    static final List<String> SAFETY_FIELDS = List.of("wait", "maxNodes", "period", "minNodeAge", "approved");
    static final List<String> PERMIT_FIELDS =
            List.of("labels", "taints", "annotations", "effects", "controlPlaneNodes");

    static final List<String> VERIFY_FIELDS = List.of("names", "nameTag", "instances");
    static final List<String> INSTANCE_FIELDS = List.of("tags", "metadata");
    private static final int VERSION = 1;

    private final Section root;
    private final PatternReader patterns;
    private final Diagnostics diagnostics;

    SettingsReader(Yaml document, Diagnostics diagnostics) {
        this.root = new Section(document, "the file", diagnostics);
        this.diagnostics = diagnostics;
        this.patterns = new PatternReader(diagnostics);
        if (!(document instanceof Yaml.Mapping)) {
            diagnostics.throwIfErrors();
        }
    }

    RulesFile read() {
        checkVersion();
        root.allowing(FIELDS);
        CloudSettings cloud = cloud();
        String roleValue = root.parse(
                        "roleValue",
                        "a label's value is " + Syntax.VALUE_RULE,
                        text -> Optional.of(text).filter(Syntax::isValue))
                .orElse("");
        RuleSet settings = new RuleSet(List.of(), permit(), gate(), roleValue, RuleSet.DEFAULT_INSTALLATION, safety());
        // An empty list releases every key. A file that has been cut short must not have that effect,
        // so it is an error.
        if (root.find("rules").map(Yaml::isNull).orElseGet(() -> !root.mentions("rules"))) {
            root.invalid("rules", "list the rules, or write \"rules: []\" to release everything");
        }
        FilterParser filters = new FilterParser(root.section("maps", "maps"), diagnostics);
        RuleReader reader = new RuleReader(settings, patterns, filters, diagnostics);
        RuleSet rules = settings.withRules(reader.read(root.items("rules")));
        Verify verify = verify(reader);
        diagnostics.throwIfErrors();
        new RiskWarnings(root, rules, cloud, reader::at, diagnostics).report();
        new DeadRuleWarnings(rules, cloud, reader, diagnostics).report();
        filters.unusedMaps()
                .forEach((name, at) -> diagnostics.warning(
                        at,
                        "no rule uses the map " + Text.quote(name) + "; use it with |map:" + name + ", or remove it"));
        ModeWarnings warnings = new ModeWarnings(root, rules, reader::at, diagnostics);
        Duration refresh =
                interval(root.section("refresh", "refresh"), "api").orElse(ControllerSettings.DEFAULT_REFRESH);
        RulesFile file = new RulesFile(
                rules,
                cloud,
                warnings.forAgent(cloud),
                new ControllerSettings(verify, refresh, warnings.forController(verify)));
        return root.find("verify").isPresent() ? file.forController() : file;
    }

    private Verify verify(RuleReader reader) {
        Section verify = root.section("verify", "verify").allowing(VERIFY_FIELDS);
        // Helm reads an unquoted off as false.
        boolean off = verify.text("names")
                .filter(text -> Yaml11.asBoolean(text.text()).equals(Optional.of(false)))
                .isPresent();
        String names = off ? "off" : verify.choice("names", List.of("exact", "host", "off"));
        Verify read = new Verify(
                Verify.Names.valueOf(names.toUpperCase(Locale.ROOT)),
                reader.conditions(verify, "instances", "verify", INSTANCE_FIELDS),
                verify.parse(
                        "nameTag",
                        "give the name of a tag, such as Name",
                        text -> Optional.of(text).filter(name -> name.matches("[^*?\\\\]{1,128}"))));
        read.namesOf(Variable.Scope.TAGS).stream()
                .filter(name -> Stream.of(Cloud.values()).anyMatch(cloud -> cloud.isSecretTag(name)))
                .forEach(name -> diagnostics.error(
                        verify.at("instances"),
                        "verify reads " + Text.quote(name)
                                + ", which holds secrets that a snapshot would then show; match on another tag"));
        return read;
    }

    /** Comes first and alone, since a newer file's other fields would all be reported as unknown. */
    private void checkVersion() {
        String version = root.text("version").map(Yaml.Scalar::text).orElse("");
        if (version.matches("[0-9]{1,9}") && Integer.parseInt(version) > VERSION) {
            throw diagnostics.fatal(
                    root.at("version"),
                    "version " + version + " is newer than this Rolecall, which reads version " + VERSION
                            + "; upgrade Rolecall");
        }
        if (!version.equals(String.valueOf(VERSION))) {
            root.invalid("version", "write \"version: " + VERSION + "\"");
        }
    }

    private CloudSettings cloud() {
        Section refresh = root.section("refresh", "refresh").allowing(REFRESH_FIELDS);
        List<String> clouds =
                Stream.concat(Stream.of("auto"), Cloud.spellings().stream()).toList();
        CloudSettings settings = new CloudSettings(
                Cloud.of(root.choice("cloud", clouds)),
                Map.of(),
                interval(refresh, "metadata").orElse(CloudSettings.DEFAULT.metadataRefresh()),
                interval(refresh, "api").orElse(CloudSettings.DEFAULT.apiRefresh()));
        for (CloudProvider provider : CloudProviders.all()) {
            String name = provider.cloud().id();
            Section section = root.section(name, name).allowing(fieldsOf(provider));
            for (CloudOption option : provider.options()) {
                String value = switch (option) {
                    case CloudOption.Flag _ ->
                        section.find(option.name()).isEmpty()
                                ? option.standard()
                                : String.valueOf(section.flag(option.name()));
                    case CloudOption.Choice choice -> section.choice(option.name(), choice.choices());
                    case CloudOption.Several several ->
                        String.join(",", section.choices(option.name(), several.choices()));
                };
                settings = settings.with(provider.cloud(), option, value);
            }
        }
        return settings;
    }

    static List<String> fieldsOf(CloudProvider provider) {
        return provider.options().stream().map(CloudOption::name).toList();
    }

    private static Optional<Duration> interval(Section section, String field) {
        return section.parse(
                field,
                "give a duration of 1s or more, such as 90s, 5m or 1h30m",
                text -> Durations.parse(text).filter(duration -> duration.toSeconds() >= 1));
    }

    private Gate gate() {
        Section gate = root.section("gate", "gate").allowing(GATE_FIELDS);
        String taint = gate.parse(
                        "taint",
                        "give a taint's key alone: " + Syntax.KEY_RULE,
                        text -> Optional.of(text).filter(Syntax::isKey))
                .orElse(Gate.DEFAULT.taint());
        if (Roles.isControlPlane(new Key.Taint(taint, Effect.NO_SCHEDULE), "")) {
            gate.invalid(
                    "taint", "lifting it would open the control plane to every pod, so use a key of the gate's own");
        }
        boolean never =
                gate.text("timeout").filter(text -> text.text().equals("never")).isPresent();
        return new Gate(
                taint,
                never
                        ? Optional.empty()
                        : gate.parse("timeout", "use never, or a duration such as 10m", Durations::parse));
    }

    /** It is on unless the file says {@code off}, which Helm rewrites as {@code false}. */
    private Optional<Safety> safety() {
        if (root.find("safety").orElse(null) instanceof Yaml.Scalar word && !word.isNull()) {
            return root.flag("safety", "write off to turn it off, or a map of its settings")
                    ? Optional.of(Safety.DEFAULT)
                    : Optional.empty();
        }
        Section safety = root.section("safety", "safety").allowing(SAFETY_FIELDS);
        return Optional.of(new Safety(
                interval(safety, "wait").orElse(Safety.DEFAULT.waitTime()),
                safety.parse(
                                "maxNodes",
                                "give a number of Nodes, such as 2, or 0 to have every disruptive change approved",
                                text -> Optional.of(text)
                                        .filter(digits -> digits.matches("0|[1-9][0-9]{0,5}"))
                                        .map(Integer::valueOf))
                        .orElse(Safety.DEFAULT.maxNodes()),
                interval(safety, "period").orElse(Safety.DEFAULT.period()),
                safety.parse(
                                "minNodeAge",
                                "give a duration, such as 10m or 0s",
                                text -> text.equals("0") ? Optional.of(Duration.ZERO) : Durations.parse(text))
                        .orElse(Safety.DEFAULT.minNodeAge()),
                approvedIds(safety)));
    }

    private Set<String> approvedIds(Section safety) {
        Set<String> ids = new LinkedHashSet<>();
        for (Yaml.Scalar id : safety.texts("approved")) {
            if (!id.text().matches("[A-Za-z0-9][-A-Za-z0-9]{0,62}")) {
                diagnostics.error(
                        id.at(),
                        "approved in safety has " + id.describe()
                                + ", which is not a change id; list each id by itself, as rolecall plan prints it");
            }
            ids.add(Text.lowerAscii(id.text()));
        }
        return Collections.unmodifiableSet(ids);
    }

    private Permit permit() {
        Section permit = root.section("permit", "permit").allowing(PERMIT_FIELDS);
        Set<Effect> effects = EnumSet.noneOf(Effect.class);
        for (Yaml.Scalar effect : permit.texts("effects")) {
            Effect.of(effect.text())
                    .ifPresentOrElse(
                            effects::add,
                            () -> diagnostics.error(
                                    effect.at(),
                                    "unknown effect " + Text.quote(effect.text()) + " in permit; "
                                            + Spelling.suggest(effect.text(), Effect.ids())));
        }
        return new Permit(
                globs(permit, "labels", Permit.DEFAULT.labels()),
                globs(permit, "taints", Permit.DEFAULT.taints()),
                isGiven(permit, "effects") ? Set.copyOf(effects) : Permit.DEFAULT.effects(),
                globs(permit, "controlPlaneNodes", Permit.DEFAULT.controlPlaneNodes()),
                globs(permit, "annotations", Permit.DEFAULT.annotations()));
    }

    private List<TextPattern> globs(Section permit, String field, List<TextPattern> fallback) {
        return isGiven(permit, field) ? patterns.list(permit, field) : fallback;
    }

    private static boolean isGiven(Section section, String field) {
        return section.find(field).filter(value -> !value.isNull()).isPresent();
    }
}
