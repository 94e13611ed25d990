package io.rolecall.command.test;

import io.rolecall.cli.preview.NearMiss;
import io.rolecall.config.RuleCase;
import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the rules on one case, and says how the result differs from what is expected and which rules are behind that. */
public final class CaseResult {
    private static final int MAX_REASONS = 5;

    private final RuleCase expected;
    private final RuleSet rules;
    private final Plan plan;
    private final NodeState after;
    private final NearMiss nearMiss;
    private final List<String> lines = new ArrayList<>();

    public CaseResult(RuleCase expected, RuleSet rules) {
        this.expected = expected;
        this.rules = rules;
        plan = Planner.plan(
                rules, expected.facts(), expected.node(), expected.node().created());
        after = expected.node().after(plan.changes(), plan.ledger());
        nearMiss = new NearMiss(expected.facts());
        expected.roles().ifPresent(this::compareRoles);
        expected.taints().ifPresent(this::compareTaints);
        expected.values().forEach(this::compareValue);
        compareUndecided();
    }

    /** Empty if the case passes. */
    public List<String> differences() {
        return lines;
    }

    private void compareRoles(Set<String> roles) {
        Map<String, Key> got = new TreeMap<>();
        after.values()
                .forEach((key, value) ->
                        Roles.granted(key, value).ifPresent(role -> got.put(Text.lowerAscii(role), key)));
        if (!got.keySet().equals(roles)) {
            lines.add("roles: expected " + roles + ", got " + got.keySet());
            inOnlyOne(roles, got.keySet()).forEach(role -> explain(role, got.getOrDefault(role, Roles.label(role))));
        }
    }

    private void compareTaints(Map<Key, String> taints) {
        Map<Key, String> got = new TreeMap<>(after.values());
        got.keySet().removeIf(key -> !(key instanceof Key.Taint));
        if (!got.equals(taints)) {
            lines.add("taints: expected " + spell(taints) + ", got " + spell(got));
            inOnlyOne(taints.entrySet(), got.entrySet())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(key -> explain(key.id(), key));
        }
    }

    private void compareValue(Key key, Optional<String> value) {
        Optional<String> got = Optional.ofNullable(after.get(key));
        if (!got.equals(value)) {
            lines.add(key.kind().word() + " " + key.id() + ": expected "
                    + value.map(Text::quote).orElse("none") + ", got "
                    + got.map(Text::quote).orElse("none"));
            explain(key.id(), key);
        }
    }

    private void compareUndecided() {
        Set<String> got = new TreeSet<>(plan.undecidedRules());
        if (!got.equals(expected.undecided())) {
            lines.add("undecided rules: expected " + expected.undecided() + ", got " + got);
            plan.problems().forEach(problem -> lines.add("  " + problem.describe()));
        }
    }

    /** Names the rule that had the last word on the key, or else says why each that might have set it did not. */
    private void explain(String subject, Key key) {
        Claim claim = plan.wanted().claims().get(key);
        List<String> reasons;
        if (claim != null) {
            reasons = List.of("rule " + Text.quote(claim.rule())
                    + (claim.kind() == Claim.Kind.ABSENT ? " removes it" : " sets it")
                    + (claim.cause().isEmpty() ? "" : ", since " + claim.cause()));
        } else if (expected.node().get(key) != null) {
            reasons = List.of(
                    !rules.gate().is(key)
                            ? "the Node had it, and no rule changes it"
                            : plan.unsettled().orElse("the gate is lifted"));
        } else {
            Set<String> candidates = rules.rules().stream()
                    .filter(rule -> rule.mightSet(key))
                    .map(Rule::name)
                    .collect(Collectors.toSet());
            reasons = plan.ruleResults().stream()
                    .filter(result -> candidates.contains(result.rule()))
                    .map(this::whyNot)
                    .distinct()
                    .limit(MAX_REASONS)
                    .toList();
        }
        (reasons.isEmpty() ? List.of("no rule can set it") : reasons)
                .forEach(reason -> lines.add("  " + subject + ": " + reason));
    }

    private String whyNot(RuleResult result) {
        return "rule " + Text.quote(result.rule())
                + switch (result) {
                    case RuleResult.Fired _ -> " fired, but did not give it";
                    case RuleResult.Skipped skipped -> " did not fire, since " + nearMiss.explain(skipped);
                    case RuleResult.Undecided _ -> " is undecided";
                };
    }

    private static <T> Stream<T> inOnlyOne(Set<T> one, Set<T> other) {
        return Stream.concat(one.stream(), other.stream())
                .filter(item -> !(one.contains(item) && other.contains(item)));
    }

    private static List<String> spell(Map<Key, String> taints) {
        return taints.entrySet().stream()
                .map(each -> each.getKey().with(each.getValue()))
                .toList();
    }
}
