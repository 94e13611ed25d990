package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides each rule, in order. */
final class Evaluator {
    private final Inputs inputs;
    private final ClaimMaker claims;
    private final GrantedRoles roles = new GrantedRoles();

    private int keys;

    private Evaluator(RuleSet rules, Facts facts, NodeState node) {
        inputs = new Inputs(facts, node);
        claims = new ClaimMaker(rules, node);
    }

    static List<RuleResult> evaluate(RuleSet rules, Facts facts, NodeState node) {
        Evaluator evaluator = new Evaluator(rules, facts, node);
        List<RuleResult> ruleResults = new ArrayList<>();
        for (Rule rule : rules.rules()) {
            for (RuleResult result : evaluator.decideWithinLimit(rule)) {
                evaluator.roles.record(rule, result);
                ruleResults.add(result);
            }
        }
        return ruleResults;
    }

    private List<RuleResult> decideWithinLimit(Rule rule) {
        List<RuleResult> ruleResults = keys > Action.MAX_KEYS ? List.of() : decide(rule);
        for (RuleResult result : ruleResults) {
            keys += result instanceof RuleResult.Fired fired ? fired.claims().size() : ruleResults.size() > 1 ? 1 : 0;
        }
        if (keys > Action.MAX_KEYS) {
            ruleResults = List.of(OutputLimits.tooManyKeys(rule));
        }
        return rule.onError() == Rule.OnError.HOLD
                ? ruleResults
                : ruleResults.stream()
                        .map(result ->
                                result instanceof RuleResult.Undecided undecided ? undecided.asWarning() : result)
                        .toList();
    }

    private List<RuleResult> decide(Rule rule) {
        String name = rule.name();
        Match when = Match.all(name, rule.when(), inputs, roles);
        if (when instanceof Match.No no) {
            return List.of(new RuleResult.Skipped(name, no.reason(), no.absent()));
        }
        List<RuleResult.Undecided> doubts = new ArrayList<>();
        if (when instanceof Match.Maybe maybe) {
            doubts.add(maybe.undecided());
        }
        if (!rule.unless().isEmpty()) {
            Match unless = Match.all(name, rule.unless(), inputs, roles);
            if (unless instanceof Match.Yes yes) {
                return List.of(new RuleResult.Skipped(
                        name, "unless matches: " + String.join(", ", yes.evidence()), Optional.empty()));
            }
            if (unless instanceof Match.Maybe maybe) {
                doubts.add(maybe.undecided());
            }
        }
        return act(rule, when, doubts);
    }

    /** Decides the actions of a rule whose conditions hold or, if there are {@code doubts}, might hold. */
    private List<RuleResult> act(Rule rule, Match when, List<RuleResult.Undecided> doubts) {
        Inputs known = when instanceof Match.Yes yes ? inputs.withCaptures(yes.captures()) : inputs;
        List<String> evidence = when instanceof Match.Yes yes ? yes.evidence() : List.of();

        // Everything that is missing is gathered, even if the conditions are in doubt, so that it is all read at once.
        for (Action action : rule.actions()) {
            for (Template.Placeholder placeholder : action.placeholders()) {
                Variable variable = placeholder.variable();
                boolean boundLater = variable.scope() == Variable.Scope.EACH
                        || (variable.scope() == Variable.Scope.MATCH
                                && (rule.forEach().isPresent() || !(when instanceof Match.Yes)));
                if (known.read(variable) instanceof Reading.Unknown<Optional<String>> unknown) {
                    doubts.add(RuleResult.Undecided.unread(rule.name(), variable.describe(), unknown));
                } else if (!boundLater) {
                    RuleResult ifAbsent =
                            ClaimMaker.ifAbsent(rule, placeholder, known).orElse(null);
                    if (ifAbsent instanceof RuleResult.Undecided required) {
                        doubts.add(required);
                    } else if (ifAbsent != null) {
                        return List.of(ifAbsent);
                    }
                }
            }
        }
        if (!doubts.isEmpty()) {
            if (rule.goesThroughTags()) {
                inputs.unreadTags(rule).ifPresent(doubts::add);
            }
            return List.of(combine(doubts));
        }
        if (rule.tagImport().isPresent()) {
            return new Importer(rule, rule.tagImport().get(), known, claims).ruleResults();
        }
        return rule.forEach()
                .map(each -> new ForEachRuns(rule, each, known, evidence, claims).ruleResults())
                .orElseGet(() -> claims.of(rule, known, evidence));
    }

    private static RuleResult combine(List<RuleResult.Undecided> doubts) {
        return doubts.stream().reduce(RuleResult.Undecided::and).orElseThrow();
    }
}
