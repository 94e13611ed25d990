package io.rolecall.core.rules;

import io.rolecall.core.Text;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One thing that a rule asks for. */
public sealed interface Action {
    /**
     * The most keys that the rules may ask for or skip on one node, counting repeats. The state can record far fewer. A
     * longer list of roles is not worked out to its end.
     */
    int MAX_KEYS = 10_000;

    record GrantRoles(Template roles) implements Action {}

    record SetLabel(Template key, Template value) implements Action {}

    record SetTaint(Template key, Template value, Effect effect) implements Action {}

    record SetAnnotation(Template key, Template value) implements Action {}

    record RemoveLabel(Template key) implements Action {}

    record RemoveTaint(Template key, Effect effect) implements Action {}

    default boolean removes() {
        return this instanceof RemoveLabel || this instanceof RemoveTaint;
    }

    /** The template of the key's name; for roles, that of the list of roles. */
    default Template nameTemplate() {
        return switch (this) {
            case GrantRoles grant -> grant.roles();
            case SetLabel label -> label.key();
            case SetTaint taint -> taint.key();
            case SetAnnotation annotation -> annotation.key();
            case RemoveLabel removal -> removal.key();
            case RemoveTaint removal -> removal.key();
        };
    }

    /** The template of the key's value, if this action gives it one. */
    default Optional<Template> valueTemplate() {
        return switch (this) {
            case SetLabel label -> Optional.of(label.value());
            case SetTaint taint -> Optional.of(taint.value());
            case SetAnnotation annotation -> Optional.of(annotation.value());
            case GrantRoles _, RemoveLabel _, RemoveTaint _ -> Optional.empty();
        };
    }

    /** The keys that it asks for, given what its {@link #nameTemplate} comes to. */
    default List<Key> keys(String filledIn) {
        return switch (this) {
            case GrantRoles _ ->
                Roles.split(filledIn).stream()
                        .limit(MAX_KEYS + 1)
                        .map(Roles::label)
                        .toList();
            case SetLabel _, RemoveLabel _ -> List.of(new Key.Label(filledIn));
            case SetTaint taint -> List.of(new Key.Taint(filledIn, taint.effect()));
            case RemoveTaint taint -> List.of(new Key.Taint(filledIn, taint.effect()));
            case SetAnnotation _ -> List.of(new Key.Annotation(filledIn));
        };
    }

    /** The keys that it names outright, with no placeholder. */
    default List<Key> literalKeys() {
        return nameTemplate().literal().map(this::keys).orElse(List.of());
    }

    default List<Template.Placeholder> placeholders() {
        List<Template.Placeholder> placeholders = nameTemplate().placeholders();
        valueTemplate().ifPresent(value -> placeholders.addAll(value.placeholders()));
        return placeholders;
    }

    default List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        placeholders().forEach(placeholder -> variables.add(placeholder.variable()));
        return variables;
    }

    /** Whether some values for its placeholders could make this action ask something of the key. */
    default boolean mightSet(Key key) {
        if (nameTemplate().literal().isPresent()) {
            return literalKeys().contains(key);
        }
        return this instanceof GrantRoles
                ? key instanceof Key.Label && key.name().startsWith(Roles.PREFIX)
                : keys(key.name()).contains(key) && nameTemplate().mightGive(key.name());
    }

    /** The roles that it might grant, in lower case; empty if they depend on a placeholder, and so could be any. */
    default Optional<List<String>> possibleRoles() {
        return switch (this) {
            case GrantRoles grant ->
                grant.roles().literal().map(Roles::split).filter(roles -> roles.size() <= MAX_KEYS);
            case SetLabel label -> possibleRoles(label);
            case SetTaint _, SetAnnotation _, RemoveLabel _, RemoveTaint _ -> Optional.of(List.of());
        };
    }

    private static Optional<List<String>> possibleRoles(SetLabel label) {
        Optional<String> key = label.key().literal();
        Optional<String> value = label.value().literal();
        String start = label.key().start();
        boolean unknown = key.isPresent()
                ? key.get().equals(Roles.LEGACY_LABEL) && value.isEmpty()
                : start.startsWith(Roles.PREFIX)
                        || Roles.PREFIX.startsWith(start)
                        || Roles.LEGACY_LABEL.startsWith(start);
        return unknown
                ? Optional.empty()
                : Optional.of(
                        key
                                .flatMap(name -> Roles.granted(new Key.Label(name), value.orElse("")))
                                .map(Text::lowerAscii)
                                .stream()
                                .toList());
    }
}
