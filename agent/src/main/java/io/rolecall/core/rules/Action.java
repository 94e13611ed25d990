package io.rolecall.core.rules;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.util.ArrayList;
import java.util.List;

/** One thing that a rule asks for. */
public sealed interface Action {

    record GrantRoles(Template roles) implements Action {}

    record SetLabel(Template key, Template value) implements Action {}

    record SetTaint(Template key, Template value, Effect effect) implements Action {}

    record RemoveLabel(Template key) implements Action {}

    default List<Variable> variables() {
        List<Template> templates = switch (this) {
            case GrantRoles grant -> List.of(grant.roles());
            case SetLabel label -> List.of(label.key(), label.value());
            case SetTaint taint -> List.of(taint.key(), taint.value());
            case RemoveLabel removal -> List.of(removal.key());
        };
        List<Variable> variables = new ArrayList<>();
        templates.forEach(template -> variables.addAll(template.variables()));
        return variables;
    }

    /** Whether some values for its placeholders could make this action ask something of the key. */
    default boolean mightSet(Key key) {
        return switch (this) {
            case GrantRoles grant ->
                key.type().grantsRoles()
                        && key.name().startsWith(Roles.PREFIX)
                        && grant.roles()
                                .literal()
                                .map(entry -> Roles.split(entry).stream()
                                        .map(Roles::label)
                                        .anyMatch(key::equals))
                                .orElse(true);
            case SetLabel label ->
                key.equals(new Key.Label(key.name())) && label.key().mightGive(key.name());
            case SetTaint taint ->
                key.equals(new Key.Taint(key.name(), taint.effect()))
                        && taint.key().mightGive(key.name());
            case RemoveLabel removal ->
                key.equals(new Key.Label(key.name())) && removal.key().mightGive(key.name());
        };
    }
}
