package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.ownership.Ownership;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a key is released, and tells a repair of drift from a change that the rules have newly asked for. */
final class Causes {
    private static final int MAX_DIFFERENCES = 3;

    private final RuleSet rules;
    private final Inputs now;
    private final List<RuleResult> ruleResults;
    private final @Nullable Inputs earlier;
    private @Nullable Wanted wantedEarlier;

    /** Many keys of one rule are often released together. */
    private final Map<String, String> byRule = new HashMap<>();

    Causes(
            RuleSet rules,
            Facts facts,
            NodeState node,
            List<RuleResult> ruleResults,
            Optional<LastConverged> lastConverged) {
        this.rules = rules;
        this.now = new Inputs(facts, node);
        this.ruleResults = ruleResults;
        earlier =
                lastConverged.map(then -> new Inputs(then.facts(), then.node())).orElse(null);
    }

    Change explain(Change change) {
        if (change.purpose() == Change.Purpose.RELEASE) {
            return change.because(byRule.computeIfAbsent(change.rule(), this::whyReleased), change.purpose());
        }
        if (isRepair(change)) {
            return asRepair(change);
        }
        return change.purpose() == Change.Purpose.PRUNE ? withFormerClaim(change) : change;
    }

    /** A key that the Node had before Rolecall came is on no record, but a rule may have asked for it until now. */
    private Change withFormerClaim(Change prune) {
        return formerClaim(prune.key())
                .map(claim -> prune.because(
                        Text.abbreviate(
                                "rule " + Text.quote(claim.rule()) + " asked for it, but "
                                        + byRule.computeIfAbsent(claim.rule(), this::whyReleased),
                                OutputLimits.MAX_CAUSE),
                        prune.purpose()))
                .orElse(prune);
    }

    private static Change asRepair(Change change) {
        return change.because(
                Change.REPAIR_OF_DRIFT + (change.cause().isEmpty() ? "" : "; " + change.cause()),
                Change.Purpose.REPAIR);
    }

    private boolean isRepair(Change change) {
        Ledger.Entry entry = now.node().ledger().entries().get(change.key());
        if (entry != null) {
            return entry.isInForce(change.after());
        }
        return earlier != null
                && Objects.equals(earlier.node().get(change.key()), change.after())
                && formerClaim(change.key()).isPresent();
    }

    private Optional<Claim> formerClaim(Key key) {
        if (earlier == null) {
            return Optional.empty();
        }
        if (wantedEarlier == null) {
            NodeState view = Ownership.of(rules, earlier.node()).view(earlier.node());
            wantedEarlier = Wanted.of(Evaluator.evaluate(rules, earlier.facts(), view));
        }
        return Optional.ofNullable(wantedEarlier.claims().get(key));
    }

    private String whyReleased(String name) {
        Rule rule = rules.rules().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
        if (rule == null) {
            return "the rule is gone";
        }
        List<Rule> deciding = rulesThatDecide(rule);
        String differences = earlier == null ? "" : differences(deciding, earlier);
        return Text.abbreviate(
                differences.isEmpty() ? fromThePresentAlone(rule, deciding) : differences, OutputLimits.MAX_CAUSE);
    }

    /** A rule that reads roles depends on every rule before it. */
    private List<Rule> rulesThatDecide(Rule rule) {
        return rule.readsRoles() ? rules.rules().subList(0, rules.rules().indexOf(rule) + 1) : List.of(rule);
    }

    private String differences(List<Rule> deciding, Inputs then) {
        Set<Variable> read = new LinkedHashSet<>();
        deciding.forEach(rule -> read.addAll(rule.variables()));
        Predicate<String> isRead = TagsRead.of(rules.withRules(deciding)).on(now.cloud());
        LabelsRead labelsRead = LabelsRead.of(rules.withRules(deciding));
        Stream.of(then, now)
                .flatMap(inputs -> labelsRead.on(inputs.node()).stream())
                .forEach(label -> read.add(new Variable(Variable.Scope.NODE_LABELS, label)));
        if (deciding.stream().anyMatch(Rule::goesThroughTags)) {
            Stream.concat(then.certainTags().keySet().stream(), now.certainTags().keySet().stream())
                    .filter(isRead)
                    .forEach(tag -> read.add(new Variable(Variable.Scope.TAGS, tag)));
        }
        return read.stream()
                .flatMap(variable -> difference(variable, then).stream())
                .limit(MAX_DIFFERENCES)
                .collect(joining("; "));
    }

    private Optional<String> difference(Variable variable, Inputs then) {
        return then.read(variable)
                .known()
                .flatMap(before -> now.read(variable)
                        .known()
                        .filter(after -> !after.equals(before))
                        .map(after -> variable.describe() + " was " + spell(before) + ", and is now " + spell(after)));
    }

    private static String spell(Optional<String> value) {
        return value.map(Text::quote).orElse("absent");
    }

    /** After a restart there is no telling whether it was the rule that changed or what it reads. */
    private String fromThePresentAlone(Rule rule, List<Rule> deciding) {
        if (deciding.stream()
                .noneMatch(each -> each.readsTags() || !each.variables().isEmpty())) {
            return "the rules have changed, and no longer ask for it";
        }
        for (RuleResult result : ruleResults) {
            if (result instanceof RuleResult.Skipped skipped && skipped.rule().equals(rule.name())) {
                return "it no longer fires, since " + skipped.reason();
            }
            if (result instanceof RuleResult.Fired fired
                    && fired.rule().equals(rule.name())
                    && !rule.variables().isEmpty()
                    && !fired.claims().isEmpty()) {
                return "it no longer asks for this key, and "
                        + fired.claims().getFirst().cause();
            }
        }
        return "the rule or what it reads has changed, and it no longer asks for this key";
    }
}
