package io.rolecall.core.rules;

import io.rolecall.core.node.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One rule. It has actions or an import, not both.
 *
 * @param required whether an absent value leaves the rule undecided, where otherwise it would not fire
 * @param forEach if it is there, the actions run once for each tag or label that it matches
 * @param prunes the globs among what it removes. The keys that it names outright are among its actions.
 */
public record Rule(
        String name,
        List<Condition> when,
        List<Condition> unless,
        boolean required,
        List<Action> actions,
        Optional<TagImport> tagImport,
        Optional<ForEach> forEach,
        OnError onError,
        List<KeyPattern> prunes) {

    /** What follows while the rule is undecided. Either way it keeps its own keys, and is a problem. */
    public enum OnError {
        /** The gate stays, the pod is not ready, and nothing is released. */
        HOLD,
        /** The node carries on without it. */
        WARN
    }

    /** The patterns of its {@code forEach}, if that goes through this scope. */
    public List<TextPattern> forEachOf(Variable.Scope scope) {
        return forEach.filter(each -> each.scope() == scope).map(ForEach::names).orElse(List.of());
    }

    public boolean goesThroughTags() {
        return tagImport.isPresent() || !forEachOf(Variable.Scope.TAGS).isEmpty();
    }

    public boolean readsLabels() {
        return !forEachOf(Variable.Scope.NODE_LABELS).isEmpty()
                || variables().stream().anyMatch(read -> read.scope() == Variable.Scope.NODE_LABELS);
    }

    public boolean readsKubeletLabels() {
        return forEach.filter(ForEach::isOpenToKubelet).isPresent()
                || variables().stream().anyMatch(Variable::isOpenToKubelet);
    }

    public boolean readsTags() {
        return goesThroughTags() || variables().stream().anyMatch(read -> read.scope() == Variable.Scope.TAGS);
    }

    /** Whether a condition asks which roles the earlier rules have granted. */
    public boolean readsRoles() {
        return Stream.concat(when.stream(), unless.stream()).anyMatch(Condition.HasRole.class::isInstance);
    }

    /** The roles that it might grant, in lower case; empty if they could be any. */
    public Optional<List<String>> possibleRoles() {
        List<String> roles = new ArrayList<>();
        for (Action action : actions) {
            Optional<List<String>> more = action.possibleRoles();
            if (more.isEmpty()) {
                return more;
            }
            roles.addAll(more.get());
        }
        return tagImport.isPresent() ? Optional.empty() : Optional.of(roles);
    }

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
        return (tagImport.isPresent() && !(key instanceof Key.Annotation))
                || actions.stream().anyMatch(action -> action.mightSet(key))
                || prunes.stream().anyMatch(pattern -> pattern.matches(key));
    }
}
