package io.rolecall.core.rules;

import io.rolecall.core.node.Key;
import java.util.List;

/**
 * What a rule runs once for: each tag, or each of the Node's labels, whose name matches.
 *
 * @param scope {@code TAGS} or {@code NODE_LABELS}
 */
public record ForEach(Variable.Scope scope, List<TextPattern> names) {
    /** "tag" or "label". */
    public String word() {
        return scope == Variable.Scope.TAGS ? "tag" : "label";
    }

    /** Whether it could come to a label that a kubelet can set. A regex is taken to, since that cannot be ruled out. */
    public boolean isOpenToKubelet() {
        return scope == Variable.Scope.NODE_LABELS
                && names.stream()
                        .anyMatch(name -> name instanceof Regex || new Key.Label(name.pattern()).isOpenToKubelet());
    }
}
