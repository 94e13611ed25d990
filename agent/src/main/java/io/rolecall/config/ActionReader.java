package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.KeyPattern;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.TextPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads what one rule asks for. Whatever is written out in full is checked here, before any node sees it. */
final class ActionReader {
    private final Section rule;
    private final String title;
    private final RuleSet settings;
    private final Diagnostics diagnostics;
    private final TemplateParser templates;
    private final PatternReader patterns;
    private final List<Action> actions = new ArrayList<>();
    private final List<KeyPattern> prunes = new ArrayList<>();

    ActionReader(
            Section rule,
            String title,
            RuleSet settings,
            TemplateParser templates,
            PatternReader patterns,
            Diagnostics diagnostics) {
        this.patterns = patterns;
        this.rule = rule;
        this.title = title;
        this.settings = settings;
        this.diagnostics = diagnostics;
        this.templates = templates;
    }

    List<Action> read() {
        rule.texts("roles").forEach(this::roles);
        Section labels = rule.section("labels", "labels of " + title);
        labels.fields().forEach(field -> labels.text(field.name()).ifPresent(value -> label(field, value)));
        rule.texts("taints").forEach(this::taint);
        Section annotations = rule.section("annotations", "annotations of " + title);
        annotations
                .fields()
                .forEach(field -> annotations.text(field.name()).ifPresent(value -> annotation(field, value)));
        rule.items("removeLabels")
                .forEach(item ->
                        patterns.one(rule, item, "removeLabels").ifPresent(entry -> removeLabel(entry, item.at())));
        rule.items("removeTaints")
                .forEach(item ->
                        patterns.one(rule, item, "removeTaints").ifPresent(entry -> removeTaint(entry, item.at())));
        return List.copyOf(actions);
    }

    /** The globs and regexes among what the rule removes, once it has been {@link #read}. */
    List<KeyPattern> prunes() {
        return List.copyOf(prunes);
    }

    private void removeLabel(TextPattern entry, Position at) {
        if (isPattern(entry)) {
            prune(new KeyPattern(KeyKind.LABEL, entry, Optional.empty()), at);
        } else {
            key(entry.pattern(), at, Key.Label::new).ifPresent(key -> actions.add(new Action.RemoveLabel(key)));
        }
    }

    /** An entry with no effect stands for each effect that is permitted. */
    private void removeTaint(TextPattern entry, Position at) {
        Optional<TaintText> parts = entry instanceof Glob ? TaintText.split(entry.pattern()) : Optional.empty();
        if (entry instanceof Glob && TemplateParser.indexOutsidePlaceholders(entry.pattern(), '=') >= 0) {
            error(
                    at,
                    Text.quote(entry.pattern())
                            + " has a value, but a taint is removed whatever its value; write it as key or key:Effect");
            return;
        }
        Optional<Effect> given = parts.flatMap(taint -> effect(taint.effect(), at));
        if (parts.isPresent() && given.isEmpty()) {
            return;
        }
        List<Effect> effects = given.map(List::of)
                .orElseGet(() -> settings.permit().effects().stream().sorted().toList());
        given.flatMap(settings.permit()::refusal).ifPresent(refusal -> error(at, refusal));
        if (effects.isEmpty()) {
            error(at, "no taint can be removed, since permit.effects is empty; list the effects there");
        }
        TextPattern name =
                parts.<TextPattern>map(taint -> new Glob(taint.key())).orElse(entry);
        if (isPattern(name)) {
            prune(new KeyPattern(KeyKind.TAINT, name, given), at);
        } else if (name.pattern().equals(settings.gate().taint())) {
            error(
                    at,
                    "taint " + name.pattern()
                            + " is the gate, which is lifted once every rule is decided; leave it out");
        } else {
            effects.forEach(effect -> key(name.pattern(), at, text -> new Key.Taint(text, effect))
                    .ifPresent(key -> actions.add(new Action.RemoveTaint(key, effect))));
        }
    }

    /** What a placeholder stands for is never a pattern, so an entry that has one names a single key. */
    private static boolean isPattern(TextPattern entry) {
        return entry instanceof Regex
                || (!entry.isLiteral()
                        && !entry.pattern().contains("$(")
                        && !entry.pattern().contains("${"));
    }

    private void prune(KeyPattern pattern, Position at) {
        TextPattern glob = pattern.name();
        if (glob instanceof Glob && !glob.pattern().matches("[\\w./*?-]+")) {
            error(at, Text.quote(glob.pattern()) + " can match no key, since a key has " + Syntax.KEY_RULE);
        }
        prunes.add(pattern);
    }

    private Optional<Effect> effect(String text, Position at) {
        Optional<Effect> effect = Effect.of(text);
        if (effect.isEmpty()) {
            error(at, "unknown effect " + Text.quote(text) + "; " + Spelling.suggest(text, Effect.ids()));
        }
        return effect;
    }

    private void roles(Yaml.Scalar entry) {
        templates.parseRoles(entry.text(), entry.at()).ifPresent(template -> {
            actions.add(new Action.GrantRoles(template));
            template.literal().map(Roles::split).ifPresent(roles -> {
                if (roles.isEmpty()) {
                    error(entry.at(), "a role is empty; name it");
                }
                for (String role : roles) {
                    if (Syntax.isKey(Roles.label(role).name())) {
                        checkPermitted(Roles.label(role), entry.at());
                    } else {
                        error(entry.at(), Text.quote(role) + " is not a valid role: " + Syntax.VALUE_RULE);
                    }
                }
            });
        });
    }

    private void label(Yaml.Field field, Yaml.Scalar text) {
        Optional<Template> key = key(field.name(), field.at(), Key.Label::new);
        Optional<Template> value = value(text.text(), text.at(), KeyKind.LABEL);
        if (key.isPresent() && value.isPresent()) {
            actions.add(new Action.SetLabel(key.get(), value.get()));
        }
    }

    private void annotation(Yaml.Field field, Yaml.Scalar text) {
        Optional<Template> key = key(field.name(), field.at(), Key.Annotation::new);
        Optional<Template> value = value(text.text(), text.at(), KeyKind.ANNOTATION);
        if (value.flatMap(Template::literal).filter(Key.Annotation::isTooLarge).isPresent()) {
            error(
                    text.at(),
                    "the value of annotation " + Text.bare(field.name()) + " is larger than the limit of "
                            + Key.Annotation.MAX_VALUE_BYTES + " bytes; shorten it");
        }
        if (key.isPresent() && value.isPresent()) {
            actions.add(new Action.SetAnnotation(key.get(), value.get()));
        }
    }

    private void taint(Yaml.Scalar entry) {
        String text = entry.text();
        TaintText parts = TaintText.split(text).orElse(null);
        if (parts == null) {
            error(
                    entry.at(),
                    "taint " + Text.quote(text) + " has no effect; write it as key=value:NoSchedule or key:NoSchedule");
            return;
        }
        Effect effect = effect(parts.effect(), entry.at()).orElse(null);
        if (effect == null) {
            return;
        }
        Optional<Template> key = key(parts.key(), entry.at(), name -> new Key.Taint(name, effect));
        Optional<Template> value = value(parts.value(), entry.at(), KeyKind.TAINT);
        if (key.isPresent() && value.isPresent()) {
            if (key.get().literal().isEmpty()) {
                settings.permit().refusal(effect).ifPresent(refusal -> error(entry.at(), refusal));
            }
            actions.add(new Action.SetTaint(key.get(), value.get(), effect));
        }
    }

    private Optional<Template> key(String text, Position at, Function<String, Key> kind) {
        Optional<Template> template = templates.parse(text, at);
        template.flatMap(Template::literal).map(kind).ifPresent(key -> {
            if (Syntax.isKey(key.name())) {
                checkPermitted(key, at);
            } else {
                error(
                        at,
                        Text.quote(key.name()) + " is not a valid " + key.kind().word() + " key: " + Syntax.KEY_RULE);
            }
        });
        return template;
    }

    private Optional<Template> value(String text, Position at, KeyKind kind) {
        Optional<Template> template = templates.parse(text, at);
        if (template.flatMap(Template::literal)
                .filter(value -> !kind.accepts(value))
                .isPresent()) {
            error(at, Text.quote(text) + " is not a valid value: " + kind.valueRule());
        }
        return template;
    }

    private void checkPermitted(Key key, Position at) {
        if (settings.gate().is(key)) {
            error(at, "taint " + key.name() + " is the gate, which is never added; have the kubelet register with it");
        } else {
            settings.permit().refusal(key).ifPresent(refusal -> error(at, refusal));
        }
    }

    private void error(Position at, String message) {
        diagnostics.error(at, title + ": " + message);
    }
}
