package io.rolecall.core.plan;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Fills in a rule's actions, and checks that what comes out is valid and permitted. An invalid value is reported, never repaired. */
record ClaimMaker(RuleSet rules, NodeState node) {

    Verdict of(Rule rule, Map<Variable, String> values, List<String> evidence) {
        List<Claim> claims = new ArrayList<>();
        String conditions = cause(evidence);
        for (Action action : rule.actions()) {
            if (claims.size() > OutputLimits.MAX_KEYS) {
                return OutputLimits.tooManyKeys(rule);
            }
            if (action.variables().stream()
                            .mapToLong(variable ->
                                    requireNonNull(values.get(variable)).length())
                            .sum()
                    > OutputLimits.MAX_FILLED_IN) {
                return OutputLimits.tooLong(rule);
            }
            Set<String> filledIn = new LinkedHashSet<>();
            action.variables()
                    .forEach(variable -> filledIn.add(variable.describe(requireNonNull(values.get(variable)))));
            String cause = filledIn.isEmpty()
                    ? conditions
                    : cause(Stream.concat(filledIn.stream(), evidence.stream()).toList());
            List<Claim> filled = fill(action, values, rule.name(), cause);
            if (filled.isEmpty() && rule.required()) {
                return Verdict.Undecided.invalid(
                        rule.name(),
                        String.join(" and ", filledIn) + ", which names no role, and the rule is required; name one");
            }
            for (Claim claim : filled) {
                Optional<String> fault = action instanceof Action.GrantRoles
                                && !Syntax.isKey(claim.key().name())
                        ? Optional.of("which is not a valid role; separate roles with \",\" or use |slug")
                        : fault(claim, "correct it or use |slug");
                if (fault.isPresent()) {
                    String subject = filledIn.isEmpty() ? "the rule applies" : String.join(" and ", filledIn);
                    return Verdict.Undecided.invalid(rule.name(), subject + ", " + fault.get());
                }
                claims.add(claim);
            }
        }
        return new Verdict.Fired(rule.name(), claims);
    }

    private static String cause(List<String> reasons) {
        return Text.abbreviate(String.join(", ", new LinkedHashSet<>(reasons)), OutputLimits.MAX_CAUSE);
    }

    private List<Claim> fill(Action action, Map<Variable, String> values, String rule, String cause) {
        return switch (action) {
            case Action.GrantRoles grant ->
                Roles.split(grant.roles().fill(values)).stream()
                        .map(role -> new Claim(Roles.label(role), Claim.Kind.PRESENT, rules.roleValue(), rule, cause))
                        .toList();
            case Action.SetLabel label ->
                List.of(new Claim(
                        new Key.Label(label.key().fill(values)),
                        Claim.Kind.EXACT,
                        label.value().fill(values),
                        rule,
                        cause));
            case Action.SetTaint taint ->
                List.of(new Claim(
                        new Key.Taint(taint.key().fill(values), taint.effect()),
                        Claim.Kind.EXACT,
                        taint.value().fill(values),
                        rule,
                        cause));
            case Action.RemoveLabel removal ->
                List.of(new Claim(new Key.Label(removal.key().fill(values)), Claim.Kind.ABSENT, "", rule, cause));
        };
    }

    /** What is wrong with the claim, as the second half of a sentence about the value that it came from. */
    Optional<String> fault(Claim claim, String remedy) {
        Key key = claim.key();
        if (!Syntax.isKey(key.name())) {
            return Optional.of(
                    "which gives the invalid " + key.kind() + " key " + Text.quote(key.name()) + "; " + remedy);
        }
        if (!key.type().accepts(claim.value())) {
            return Optional.of("which does not give a valid " + key.kind() + " value ("
                    + key.type().valueRule() + "); " + remedy);
        }
        String current = node.get(key);
        String target =
                claim.target(NodeState.original(current, node.ledger().entries().get(key)));
        // The guard on control-plane roles applies to changes only, as the policy's does. So a key that already has the
        // wanted value only has to be within the permit.
        boolean alreadySo = Objects.equals(target, current) && !rules.gate().is(key);
        Optional<String> refusal =
                alreadySo ? rules.permit().refusal(key) : rules.permit().refusal(key, target, node, rules.gate());
        return refusal.map(reason -> "but " + reason);
    }
}
