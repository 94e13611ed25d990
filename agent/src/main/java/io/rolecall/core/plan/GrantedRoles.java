package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.TextPattern;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The roles that the rules so far have granted, and those that undecided rules might have. All are in lower case. */
final class GrantedRoles {
    private final Set<String> granted = new LinkedHashSet<>();
    private final Map<String, RuleResult.Undecided> possible = new LinkedHashMap<>();
    private RuleResult.@Nullable Undecided anyPossible;

    void record(Rule rule, RuleResult result) {
        switch (result) {
            case RuleResult.Fired fired -> fired.claims().forEach(this::record);
            case RuleResult.Undecided undecided -> recordPossible(rule, undecided);
            case RuleResult.Skipped _ -> {}
        }
    }

    private void record(Claim claim) {
        if (claim.kind() != Claim.Kind.ABSENT) {
            Roles.granted(claim.key(), claim.value()).map(Text::lowerAscii).ifPresent(granted::add);
        }
    }

    private void recordPossible(Rule rule, RuleResult.Undecided undecided) {
        if (undecided
                .key()
                .filter(name -> Roles.granted(new Key.Label(name), "any").isEmpty())
                .isPresent()) {
            // Only one key is in doubt, and it is not a role's.
            return;
        }
        Optional<List<String>> roles = rule.possibleRoles();
        roles.orElse(List.of()).forEach(role -> possible.putIfAbsent(role, undecided));
        if (roles.isEmpty() && anyPossible == null) {
            anyPossible = undecided;
        }
    }

    Optional<String> find(List<TextPattern> globs) {
        return granted.stream()
                .filter(role -> TextPattern.firstMatch(globs, role, true).isPresent())
                .findFirst();
    }

    /** An undecided rule that might have granted a matching role. */
    Optional<RuleResult.Undecided> doubt(List<TextPattern> globs) {
        return Optional.ofNullable(anyPossible)
                .or(() -> possible.entrySet().stream()
                        .filter(role -> TextPattern.firstMatch(globs, role.getKey(), true)
                                .isPresent())
                        .map(Map.Entry::getValue)
                        .findFirst());
    }
}
