package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.ForEach;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Decides a {@code forEach}, in which each matching tag or label counts as a rule of its own: one bad one does not stop the others. */
record ForEachRuns(Rule rule, ForEach each, Inputs inputs, List<String> evidence, ClaimMaker claims) {
    private record Run(String name, Inputs inputs, List<RuleResult> ruleResults) {
        List<Claim> claims() {
            return ruleResults.getFirst() instanceof RuleResult.Fired fired ? fired.claims() : List.of();
        }
    }

    List<RuleResult> ruleResults() {
        List<Run> runs = new ArrayList<>();
        int keys = 0;
        boolean ofTags = rule.goesThroughTags();
        for (Map.Entry<String, String> item : (ofTags ? inputs.certainTags() : inputs.originalLabels()).entrySet()) {
            Optional<Map<String, String>> captures = TextPattern.firstMatch(
                    each.names(),
                    item.getKey(),
                    ofTags && inputs.cloud().tagNames().ignoresCase());
            if (captures.isPresent()) {
                Inputs forItem = inputs.withCaptures(captures.get())
                        .withEach(new Variable(each.scope(), item.getKey()), item.getValue());
                runs.add(new Run(item.getKey(), forItem, claims.of(rule, forItem, evidence)));
                keys += Math.max(rule.actions().size(), runs.getLast().claims().size());
            }
            if (keys > OutputLimits.MAX_FOR_EACH_KEYS) {
                return List.of(OutputLimits.tooManyRuns(rule));
            }
        }

        Map<String, RuleResult.Undecided> disagreements = disagreements(runs);
        List<RuleResult> ruleResults = new ArrayList<>();
        for (Run run : runs) {
            RuleResult.Undecided disagreement = disagreements.get(run.name());
            for (RuleResult result : disagreement != null ? List.<RuleResult>of(disagreement) : run.ruleResults()) {
                ruleResults.addAll(
                        result instanceof RuleResult.Undecided undecided
                                        && undecided.key().isEmpty()
                                ? narrowedToItsKeys(undecided, run)
                                : List.of(result));
            }
        }
        if (ofTags) {
            inputs.unreadTags(rule).ifPresent(ruleResults::add);
        }
        if (ruleResults.isEmpty()) {
            String reason = "no " + each.word() + "'s name matches " + TextPattern.describe(each.names());
            ruleResults.add(
                    rule.required()
                            ? RuleResult.Undecided.invalid(
                                    rule.name(),
                                    reason + ", and the rule is required; "
                                            + (ofTags ? "tag the machine" : "label the Node"))
                            : new RuleResult.Skipped(rule.name(), reason, Optional.empty()));
        }
        return ruleResults;
    }

    /** By the name of its tag or label, the result for each run that gives a key another value than some other run does. */
    private Map<String, RuleResult.Undecided> disagreements(List<Run> runs) {
        Map<Key, Map<String, Claim>> claimsByName = new TreeMap<>();
        for (Run run : runs) {
            Wanted.of(run.ruleResults())
                    .claims()
                    .forEach((key, claim) -> claimsByName
                            .computeIfAbsent(key, _ -> new LinkedHashMap<>())
                            .put(run.name(), claim));
        }
        Map<String, RuleResult.Undecided> ruleResults = new HashMap<>();
        claimsByName.forEach((key, byName) -> {
            if (byName.values().stream()
                    .anyMatch(one -> byName.values().stream().anyMatch(one::contradicts))) {
                String tags = byName.keySet().stream().limit(5).map(Text::bare).collect(joining(" and "));
                RuleResult.Undecided result = RuleResult.Undecided.invalid(
                        rule.name(),
                        "the " + each.word() + "s " + tags + " give "
                                + key.kind().word() + " " + key.id() + " different values; correct or remove one");
                byName.keySet().forEach(tag -> ruleResults.putIfAbsent(tag, result));
            }
        });
        return ruleResults;
    }

    /**
     * The keys of an undecided run are known if they depend on nothing but the name of its tag or label. Then only those have to be kept,
     * and the keys of the other runs can still change and be released.
     */
    private List<RuleResult> narrowedToItsKeys(RuleResult.Undecided undecided, Run run) {
        Set<String> names = new TreeSet<>();
        for (Action action : rule.actions()) {
            Template template = action.nameTemplate();
            Function<Template.Placeholder, List<String>> values =
                    placeholder -> ClaimMaker.resolve(placeholder, run.inputs());
            if (!template.variables().stream().allMatch(this::followsFromName)
                    || OutputLimits.isTooLong(action, values)) {
                return List.of(undecided);
            }
            template.expand(values)
                    .forEach(text -> action.keys(text).forEach(key -> names.add(OpenClaims.nameInDoubt(key))));
        }
        return names.isEmpty()
                ? List.of(undecided)
                : names.stream().<RuleResult>map(undecided::onlyFor).toList();
    }

    private boolean followsFromName(Variable variable) {
        return variable.equals(Variable.EACH_NAME)
                || (variable.scope() == Variable.Scope.MATCH
                        && TextPattern.groupNames(each.names()).contains(variable.name()));
    }
}
