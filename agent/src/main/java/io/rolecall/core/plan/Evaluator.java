package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    static List<Verdict> evaluate(RuleSet rules, Facts facts, NodeState node) {
        Evaluator evaluator = new Evaluator(rules, facts, node);
        List<Verdict> verdicts = new ArrayList<>();
        for (Rule rule : rules.rules()) {
            for (Verdict verdict : evaluator.decideWithinLimit(rule)) {
                evaluator.roles.record(rule, verdict);
                verdicts.add(verdict);
            }
        }
        return verdicts;
    }

    private List<Verdict> decideWithinLimit(Rule rule) {
        List<Verdict> verdicts = keys > OutputLimits.MAX_KEYS ? List.of() : decide(rule);
        for (Verdict verdict : verdicts) {
            keys += verdict instanceof Verdict.Fired fired ? fired.claims().size() : verdicts.size() > 1 ? 1 : 0;
        }
        return keys > OutputLimits.MAX_KEYS ? List.of(OutputLimits.tooManyKeys(rule)) : verdicts;
    }

    private List<Verdict> decide(Rule rule) {
        String name = rule.name();
        Match when = Match.all(name, rule.when(), inputs, roles);
        if (when instanceof Match.No no) {
            return List.of(new Verdict.Skipped(name, no.reason(), no.absent()));
        }
        List<Verdict.Undecided> doubts = new ArrayList<>();
        if (when instanceof Match.Maybe maybe) {
            doubts.add(maybe.undecided());
        }
        if (!rule.unless().isEmpty()) {
            Match unless = Match.all(name, rule.unless(), inputs, roles);
            if (unless instanceof Match.Yes yes) {
                return List.of(new Verdict.Skipped(
                        name, "unless matches: " + String.join(", ", yes.evidence()), Optional.empty()));
            }
            if (unless instanceof Match.Maybe maybe) {
                doubts.add(maybe.undecided());
            }
        }
        if (rule.tagImport().isPresent()) {
            Importer importer = new Importer(rule, rule.tagImport().get(), inputs.facts(), claims);
            if (doubts.isEmpty()) {
                return importer.verdicts();
            }
            // The tags are needed too, should the conditions turn out to hold.
            importer.unread().ifPresent(doubts::add);
            return List.of(combine(doubts));
        }
        return List.of(act(rule, when instanceof Match.Yes yes ? yes.evidence() : List.of(), doubts));
    }

    private Verdict act(Rule rule, List<String> evidence, List<Verdict.Undecided> doubts) {
        Map<Variable, String> values = new HashMap<>();
        for (Action action : rule.actions()) {
            for (Variable variable : action.variables()) {
                Reading<Optional<String>> reading = inputs.read(variable);
                Optional<String> value = reading.known().flatMap(known -> known);
                if (reading instanceof Reading.Unknown<Optional<String>> unknown) {
                    doubts.add(Verdict.Undecided.unread(rule.name(), variable.describe(), unknown));
                } else if (value.isPresent()) {
                    values.put(variable, value.get());
                } else if (rule.required()) {
                    doubts.add(Verdict.Undecided.invalid(
                            rule.name(), variable.describe() + " is absent, and the rule is required; set it"));
                } else {
                    return new Verdict.Skipped(rule.name(), variable.describe() + " is absent", Optional.of(variable));
                }
            }
        }
        return doubts.isEmpty() ? claims.of(rule, values, evidence) : combine(doubts);
    }

    private static Verdict combine(List<Verdict.Undecided> doubts) {
        return doubts.stream().reduce(Verdict.Undecided::and).orElseThrow();
    }
}
