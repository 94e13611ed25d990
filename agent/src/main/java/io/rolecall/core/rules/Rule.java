package io.rolecall.core.rules;

import io.rolecall.core.node.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One rule. It has actions or an import, not both.
 *
 * @param required whether an absent value leaves the rule undecided, where otherwise it would not fire
 */
public record Rule(
        String name,
        List<Condition> when,
        List<Condition> unless,
        boolean required,
        List<Action> actions,
        Optional<TagImport> tagImport) {

    /** The variables that its conditions and actions read. */
    public List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        for (List<Condition> conditions : List.of(when, unless)) {
            for (Condition condition : conditions) {
                if (condition instanceof Condition.Matches matches) {
                    variables.add(matches.variable());
                }
            }
        }
        actions.forEach(action -> variables.addAll(action.variables()));
        return variables;
    }

    /** Whether some facts could make this rule ask something of the key. */
    public boolean mightSet(Key key) {
        return tagImport.isPresent() || actions.stream().anyMatch(action -> action.mightSet(key));
    }
}
