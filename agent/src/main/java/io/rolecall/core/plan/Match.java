package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.rules.Condition;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The three-valued result of testing conditions. */
sealed interface Match {

    /** The conditions hold, and these are the values that met them. */
    record Yes(List<String> evidence, Map<String, String> captures) implements Match {}

    record No(String reason, Optional<Variable> absent) implements Match {}

    record Maybe(RuleResult.Undecided undecided) implements Match {}

    /** Whether all the conditions hold. One that is known to be false gives No, even if others cannot be read. */
    static Match all(String rule, List<Condition> conditions, Inputs inputs, GrantedRoles roles) {
        List<String> evidence = new ArrayList<>();
        Map<String, String> captures = new HashMap<>();
        RuleResult.Undecided doubt = null;
        for (Condition condition : conditions) {
            Match match = switch (condition) {
                case Condition.Matches matches -> value(rule, matches, inputs);
                case Condition.HasRole hasRole -> role(rule, hasRole.globs(), roles);
            };
            switch (match) {
                case No no -> {
                    return no;
                }
                case Yes yes -> {
                    evidence.addAll(yes.evidence());
                    captures.putAll(yes.captures());
                }
                case Maybe maybe -> doubt = doubt == null ? maybe.undecided() : doubt.and(maybe.undecided());
            }
        }
        return doubt == null ? new Yes(evidence, captures) : new Maybe(doubt);
    }

    private static Match value(String rule, Condition.Matches condition, Inputs inputs) {
        Variable variable = condition.variable();
        return switch (inputs.read(variable)) {
            case Reading.Unknown<Optional<String>> unknown ->
                new Maybe(RuleResult.Undecided.unread(rule, variable.describe(), unknown));
            case Reading.Known<Optional<String>> known -> {
                String value = known.value().orElse(null);
                if (value == null) {
                    yield new No(variable.describe() + " is absent", Optional.of(variable));
                }
                Optional<Map<String, String>> captures = TextPattern.firstMatch(condition.globs(), value, false);
                yield captures.isPresent()
                        ? new Yes(List.of(variable.describe(value)), captures.get())
                        : new No(
                                variable.describe(value) + ", not " + TextPattern.describe(condition.globs()),
                                Optional.empty());
            }
        };
    }

    private static Match role(String rule, List<TextPattern> globs, GrantedRoles roles) {
        Optional<String> role = roles.find(globs);
        RuleResult.Undecided earlier = roles.doubt(globs).orElse(null);
        // What a regex captures depends on which role comes first, and an undecided rule might have granted that one.
        if (role.isPresent()
                && (earlier == null || TextPattern.groupNames(globs).isEmpty())) {
            return new Yes(
                    List.of("role " + role.get() + " is granted"),
                    TextPattern.firstMatch(globs, role.get(), true).orElseThrow());
        }
        if (earlier == null) {
            return new No("no earlier rule grants the role " + TextPattern.describe(globs), Optional.empty());
        }
        String reason = "it reads the roles of rule " + Text.quote(earlier.rule())
                + ", which is undecided; put that rule right";
        return new Maybe(
                new RuleResult.Undecided(rule, reason, earlier.missing(), earlier.pending(), Optional.empty()));
    }
}
