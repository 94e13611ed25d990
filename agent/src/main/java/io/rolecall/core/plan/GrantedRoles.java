package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Rule;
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
    private final Map<String, Verdict.Undecided> possible = new LinkedHashMap<>();
    private Verdict.@Nullable Undecided anyPossible;

    void record(Rule rule, Verdict verdict) {
        switch (verdict) {
            case Verdict.Fired fired -> fired.claims().forEach(this::record);
            case Verdict.Undecided undecided -> recordPossible(rule, undecided);
            case Verdict.Skipped _ -> {}
        }
    }

    private void record(Claim claim) {
        if (claim.kind() != Claim.Kind.ABSENT) {
            Roles.granted(claim.key(), claim.value()).map(Text::lowerAscii).ifPresent(granted::add);
        }
    }

    private void recordPossible(Rule rule, Verdict.Undecided undecided) {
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

    Optional<String> find(List<Glob> globs) {
        return granted.stream()
                .filter(role -> Glob.firstMatch(globs, role, true).isPresent())
                .findFirst();
    }

    /** An undecided rule that might have granted a matching role. */
    Optional<Verdict.Undecided> doubt(List<Glob> globs) {
        return Optional.ofNullable(anyPossible)
                .or(() -> possible.entrySet().stream()
                        .filter(role ->
                                Glob.firstMatch(globs, role.getKey(), true).isPresent())
                        .map(Map.Entry::getValue)
                        .findFirst());
    }
}
