package io.rolecall.core.plan;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TagImport;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides an import, in which each tag counts as a rule of its own: one bad tag does not stop the others. */
record Importer(Rule rule, TagImport convention, Inputs inputs, ClaimMaker claims) {
    private static final String NO_TAG = "no tag has a name that it imports";

    List<RuleResult> ruleResults() {
        List<RuleResult> ruleResults = new ArrayList<>();
        inputs.certainTags()
                .forEach((name, value) -> convention
                        .target(name, inputs.cloud())
                        .ifPresent(target ->
                                ruleResults.add(decide(target, new Variable(Variable.Scope.TAGS, name), value))));
        inputs.unreadTags(rule).or(() -> unmetRequirement(ruleResults)).ifPresent(ruleResults::add);
        return ruleResults.isEmpty()
                ? List.of(new RuleResult.Skipped(rule.name(), NO_TAG, Optional.empty()))
                : ruleResults;
    }

    /** A tag that the import skips does not count towards {@code required}. */
    private Optional<RuleResult.Undecided> unmetRequirement(List<RuleResult> ruleResults) {
        if (!rule.required() || !ruleResults.stream().allMatch(RuleResult.Skipped.class::isInstance)) {
            return Optional.empty();
        }
        return Optional.of(RuleResult.Undecided.invalid(
                rule.name(),
                !ruleResults.isEmpty() && ruleResults.getFirst() instanceof RuleResult.Skipped skipped
                        ? "it imports nothing, since " + skipped.reason()
                                + ", and the rule is required; correct the tag, or widen permit"
                        : NO_TAG + ", and the rule is required; tag the machine"));
    }

    private RuleResult decide(TagImport.Target target, Variable tag, String value) {
        RuleSet rules = claims.rules();
        if (target.kind() == KeyKind.TAINT && target.key().equals(rules.gate().taint())) {
            return new RuleResult.Skipped(
                    rule.name(), tag.describe() + " names the gate, which is never added", Optional.empty());
        }
        if (!rules.permit().lists(target.kind(), target.key())) {
            return new RuleResult.Skipped(
                    rule.name(),
                    tag.describe() + " names a key outside permit."
                            + target.kind().plural(),
                    Optional.empty());
        }
        String cause = tag.describe(value);
        if (target.kind() == KeyKind.LABEL) {
            return check(new Claim(new Key.Label(target.key()), Claim.Kind.EXACT, value, rule.name(), cause));
        }
        int colon = value.indexOf(':');
        Optional<Key> registered = inputs.node().taints(target.key()).stream()
                .filter(key -> colon < 0 && describes(value, key))
                .findFirst();
        if (registered.isPresent()) {
            return keep(registered.get(), cause);
        }
        Optional<Effect> effect = Effect.of(value.substring(colon + 1));
        if (effect.isEmpty()) {
            return undecided(
                    target.key(),
                    cause + ", which is not value:Effect; the effect is one of " + String.join(", ", Effect.ids()));
        }
        if (colon < 0) {
            String unseen = convention instanceof TagImport.ClusterAutoscaler
                    ? ", so the Cluster Autoscaler will not see it"
                    : "";
            return undecided(
                    target.key(),
                    cause + ", which is not value:Effect" + unseen + "; write \":" + value + "\" for an empty value");
        }
        return check(new Claim(
                new Key.Taint(target.key(), effect.get()),
                Claim.Kind.EXACT,
                value.substring(0, colon),
                rule.name(),
                cause));
    }

    /** Whether a tag that has only a value, as eksctl writes it, or only an effect, is about this taint of the Node. */
    private boolean describes(String tagValue, Key taint) {
        return tagValue.equals(inputs.node().get(taint))
                || taint.asTaint().map(Key.Taint::effect).equals(Effect.of(tagValue));
    }

    /** The tag says too little to add the taint by. But the Node has it, so there is nothing to wait for, and no reason to remove it. */
    private RuleResult keep(Key taint, String cause) {
        Claim claim = new Claim(
                taint,
                Claim.Kind.EXACT,
                requireNonNull(inputs.node().get(taint)),
                rule.name(),
                cause + ", and the Node has that taint");
        return claims.fault(claim, "").isEmpty()
                ? new RuleResult.Fired(rule.name(), List.of(claim))
                : new RuleResult.Skipped(rule.name(), claim.cause(), Optional.empty());
    }

    private RuleResult check(Claim claim) {
        return claims.fault(claim, "correct the tag")
                .map(fault -> undecided(claim.key().name(), claim.cause() + ", " + fault))
                .orElseGet(() -> new RuleResult.Fired(rule.name(), List.of(claim)));
    }

    private RuleResult undecided(String key, String reason) {
        return new RuleResult.Undecided(rule.name(), reason, Set.of(), false, Optional.of(key));
    }
}
