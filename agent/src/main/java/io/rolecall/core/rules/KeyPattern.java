package io.rolecall.core.rules;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import java.util.Optional;

/**
 * An entry of {@code removeLabels} or {@code removeTaints} that is a glob or a regex.
 *
 * @param effect the one effect that a taint must have, if the entry gives one
 */
public record KeyPattern(KeyKind kind, TextPattern name, Optional<Effect> effect) {
    public boolean matches(Key key) {
        return key.kind() == kind
                && name.matches(key.name())
                && (effect.isEmpty() || effect.equals(key.asTaint().map(Key.Taint::effect)));
    }
}
