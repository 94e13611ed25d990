package io.rolecall.core.plan;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Rule;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The roles that the rules so far have granted, and those that undecided rules might have. */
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
            Roles.granted(claim.key(), claim.value()).ifPresent(granted::add);
        }
    }

    private void recordPossible(Rule rule, Verdict.Undecided undecided) {
        boolean any = rule.tagImport().isPresent();
        for (Action action : rule.actions()) {
            if (action instanceof Action.GrantRoles grant) {
                any |= grant.roles().literal().isEmpty();
                grant.roles()
                        .literal()
                        .map(Roles::split)
                        .orElse(List.of())
                        .forEach(role -> possible.putIfAbsent(role, undecided));
            } else if (action instanceof Action.SetLabel label) {
                Optional<String> key = label.key().literal();
                Optional<String> value = label.value().literal();
                any |= key.isEmpty() || (key.get().equals(Roles.LEGACY_LABEL) && value.isEmpty());
                key.flatMap(name -> Roles.named(new Key.Label(name), value.orElse("")))
                        .ifPresent(role -> possible.putIfAbsent(role, undecided));
            }
        }
        if (any && anyPossible == null) {
            anyPossible = undecided;
        }
    }

    Optional<String> find(List<Glob> globs) {
        return granted.stream().filter(role -> Glob.anyMatches(globs, role)).findFirst();
    }

    /** An undecided rule that might have granted a matching role. */
    Optional<Verdict.Undecided> doubt(List<Glob> globs) {
        return Optional.ofNullable(anyPossible)
                .or(() -> possible.entrySet().stream()
                        .filter(role -> Glob.anyMatches(globs, role.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }
}
