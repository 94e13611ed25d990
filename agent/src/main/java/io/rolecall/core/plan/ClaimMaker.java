package io.rolecall.core.plan;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Fills in a rule's actions, and checks that what comes out is valid and permitted. An invalid value is reported, never repaired. */
record ClaimMaker(RuleSet rules, NodeState node) {

    /**
     * One result for the rule, every input of which is known. After it comes one for each annotation whose value is too
     * large, since that must not make the rule's other keys fail.
     */
    List<RuleResult> of(Rule rule, Inputs inputs, List<String> evidence) {
        List<Claim> claims = new ArrayList<>();
        List<RuleResult> oversized = new ArrayList<>();
        String conditions = cause(evidence);
        for (Action action : rule.actions()) {
            Map<Template.Placeholder, List<String>> resolved = new HashMap<>();
            Set<String> filledIn = new LinkedHashSet<>();
            for (Template.Placeholder placeholder : action.placeholders()) {
                if (resolved.computeIfAbsent(placeholder, _ -> resolve(placeholder, inputs))
                        .isEmpty()) {
                    return List.of(ifAbsent(rule, placeholder, inputs).orElseThrow());
                }
                filledIn.add(inputs.describe(placeholder.variable()));
            }
            Function<Template.Placeholder, List<String>> values =
                    placeholder -> requireNonNull(resolved.get(placeholder));
            if (claims.size() > Action.MAX_KEYS) {
                return List.of(OutputLimits.tooManyKeys(rule));
            }
            if (OutputLimits.isTooLong(action, values)) {
                return List.of(OutputLimits.tooLong(rule));
            }
            String subject = filledIn.isEmpty() ? "the rule applies" : String.join(" and ", filledIn);
            String cause = filledIn.isEmpty()
                    ? conditions
                    : cause(Stream.concat(filledIn.stream(), evidence.stream()).toList());
            List<Claim> filled = fill(action, values, rule.name(), cause);
            if (filled.isEmpty() && rule.required()) {
                return List.of(RuleResult.Undecided.invalid(
                        rule.name(), subject + ", which names no role, and the rule is required; name one"));
            }
            for (Claim claim : filled) {
                Optional<String> fault = action instanceof Action.GrantRoles
                                && !Syntax.isKey(claim.key().name())
                        ? Optional.of(
                                "which is not a valid role; separate roles with \",\" or use |slug (|split|slug for a list)")
                        : fault(claim, "correct it or use |slug");
                if (fault.isPresent()) {
                    return List.of(RuleResult.Undecided.invalid(rule.name(), subject + ", " + fault.get()));
                }
                if (Key.Annotation.isTooLarge(claim.value())) {
                    oversized.add(OutputLimits.tooLarge(claim, subject));
                } else {
                    claims.add(claim);
                }
            }
        }
        oversized.addFirst(new RuleResult.Fired(rule.name(), claims));
        return oversized;
    }

    /** What becomes of the rule if this placeholder stands for nothing; empty if it stands for something. */
    static Optional<RuleResult> ifAbsent(Rule rule, Template.Placeholder placeholder, Inputs inputs) {
        if (!resolve(placeholder, inputs).isEmpty()) {
            return Optional.empty();
        }
        Variable variable = placeholder.variable();
        boolean unmapped = inputs.read(variable).known().flatMap(value -> value).isPresent();
        String reason = inputs.describe(variable) + (unmapped ? ", which its map has no entry for" : "");
        return Optional.of(
                rule.required()
                        ? RuleResult.Undecided.invalid(
                                rule.name(),
                                reason + ", and the rule is required; " + (unmapped ? "add one" : "set it"))
                        : new RuleResult.Skipped(
                                rule.name(), reason, unmapped ? Optional.empty() : Optional.of(variable)));
    }

    static List<String> resolve(Template.Placeholder placeholder, Inputs inputs) {
        return placeholder.resolve(inputs.read(placeholder.variable()).known().orElseThrow());
    }

    private static String cause(List<String> reasons) {
        return Text.abbreviate(String.join(", ", new LinkedHashSet<>(reasons)), OutputLimits.MAX_CAUSE);
    }

    private List<Claim> fill(
            Action action, Function<Template.Placeholder, List<String>> values, String rule, String cause) {
        Claim.Kind kind = switch (action) {
            case Action.GrantRoles _ -> Claim.Kind.PRESENT;
            case Action.SetLabel _, Action.SetTaint _, Action.SetAnnotation _ -> Claim.Kind.EXACT;
            case Action.RemoveLabel _, Action.RemoveTaint _ -> Claim.Kind.ABSENT;
        };
        String value = action.valueTemplate()
                .map(template -> template.expand(values).getFirst())
                .orElse(kind == Claim.Kind.PRESENT ? rules.roleValue() : "");
        List<Claim> claims = new ArrayList<>();
        for (String name : action.nameTemplate().expand(values)) {
            action.keys(name).forEach(key -> claims.add(new Claim(key, kind, value, rule, cause)));
        }
        return claims;
    }

    /** What is wrong with the claim, as the second half of a sentence about the value that it came from. */
    Optional<String> fault(Claim claim, String remedy) {
        Key key = claim.key();
        if (!Syntax.isKey(key.name())) {
            return Optional.of(
                    "which gives the invalid " + key.kind().word() + " key " + Text.quote(key.name()) + "; " + remedy);
        }
        if (!key.kind().accepts(claim.value())) {
            return Optional.of("which does not give a valid " + key.kind().word() + " value ("
                    + key.kind().valueRule() + "); " + remedy);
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
