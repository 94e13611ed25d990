package io.rolecall.cloud;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.function.Predicate;

/**
 * The tags that are worth fetching, for a source that takes a request for each.
 *
 * @param names accepts the name of each such tag
 * @param group whether the machine's group is needed, which a cloud may give as a tag
 */
public record TagSelection(Predicate<String> names, boolean group) {
    public static final TagSelection ALL = new TagSelection(_ -> true, true);

    /** What these rules read. */
    public static TagSelection of(RuleSet rules, Cloud cloud) {
        Variable group = new Variable(Variable.Scope.METADATA, "group");
        return new TagSelection(
                Needs.tags(rules, cloud),
                rules.rules().stream().anyMatch(rule -> rule.variables().contains(group)));
    }

    public TagSelection or(Predicate<String> more) {
        return new TagSelection(names.or(more), group);
    }
}
