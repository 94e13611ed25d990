package io.rolecall.cli.preview;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Points out a tag that a rule nearly names, such as {@code Role} for {@code role}. */
public final class NearMiss {
    /** Each takes a comparison with every tag, and nobody reads more hints than this. */
    private static final int MAX_SEARCHES = 200;

    private final Spelling tagNames;
    private final Map<String, Optional<String>> found = new HashMap<>();

    public NearMiss(Facts facts) {
        tagNames = Spelling.among(
                facts.certainTags().known().map(tags -> tags.byName().keySet()).orElse(Set.of()));
    }

    /** Why the rule did not fire, with the near miss if there is one. */
    public String explain(RuleResult.Skipped skipped) {
        Optional<String> near = skipped.absent()
                .filter(variable -> variable.scope() == Variable.Scope.TAGS)
                .map(Variable::name)
                .filter(name -> found.size() < MAX_SEARCHES || found.containsKey(name))
                .flatMap(name -> found.computeIfAbsent(name, tagNames::closest));
        return skipped.reason()
                + near.map(name -> ", but there is a tag " + Text.quote(name)).orElse("");
    }

    /** Accepts the names that {@link #explain} might point out for these rules. */
    public static Predicate<String> resemblingATagOf(RuleSet rules) {
        Spelling read = Spelling.among(rules.rules().stream()
                .flatMap(rule -> rule.variables().stream())
                .filter(variable -> variable.scope() == Variable.Scope.TAGS)
                .map(Variable::name)
                .distinct()
                .limit(MAX_SEARCHES)
                .toList());
        return name -> read.closest(name).isPresent();
    }
}
