package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Action;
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

/** Decides a {@code forEach}, in which each matching tag counts as a rule of its own: one bad tag does not stop the others. */
record ForEachTag(Rule rule, Inputs inputs, List<String> evidence, ClaimMaker claims) {
    private record Run(String tagName, Inputs inputs, List<RuleResult> ruleResults) {
        List<Claim> claims() {
            return ruleResults.getFirst() instanceof RuleResult.Fired fired ? fired.claims() : List.of();
        }
    }

    List<RuleResult> ruleResults() {
        List<Run> runs = new ArrayList<>();
        int keys = 0;
        for (Map.Entry<String, String> tag : inputs.certainTags().entrySet()) {
            Optional<Map<String, String>> captures = TextPattern.firstMatch(
                    rule.forEachTag(), tag.getKey(), inputs.cloud().tagNames().ignoresCase());
            if (captures.isPresent()) {
                Inputs forTag = inputs.withCaptures(captures.get()).withTag(tag.getKey(), tag.getValue());
                runs.add(new Run(tag.getKey(), forTag, claims.of(rule, forTag, evidence)));
                keys += Math.max(rule.actions().size(), runs.getLast().claims().size());
            }
            if (keys > OutputLimits.MAX_FOR_EACH_KEYS) {
                return List.of(OutputLimits.tooManyRuns(rule));
            }
        }

        Map<String, RuleResult.Undecided> disagreements = disagreements(runs);
        List<RuleResult> ruleResults = new ArrayList<>();
        for (Run run : runs) {
            RuleResult.Undecided disagreement = disagreements.get(run.tagName());
            for (RuleResult result : disagreement != null ? List.<RuleResult>of(disagreement) : run.ruleResults()) {
                ruleResults.addAll(
                        result instanceof RuleResult.Undecided undecided
                                        && undecided.key().isEmpty()
                                ? narrowedToItsKeys(undecided, run)
                                : List.of(result));
            }
        }
        inputs.unreadTags(rule).ifPresent(ruleResults::add);
        if (ruleResults.isEmpty()) {
            String reason = "no tag's name matches " + TextPattern.describe(rule.forEachTag());
            ruleResults.add(
                    rule.required()
                            ? RuleResult.Undecided.invalid(
                                    rule.name(), reason + ", and the rule is required; tag the machine")
                            : new RuleResult.Skipped(rule.name(), reason, Optional.empty()));
        }
        return ruleResults;
    }

    /** By the tag's name, the result for each run that gives a key another value than some other run does. */
    private Map<String, RuleResult.Undecided> disagreements(List<Run> runs) {
        Map<Key, Map<String, Claim>> claimsByTag = new TreeMap<>();
        for (Run run : runs) {
            Wanted.of(run.ruleResults())
                    .claims()
                    .forEach((key, claim) -> claimsByTag
                            .computeIfAbsent(key, _ -> new LinkedHashMap<>())
                            .put(run.tagName(), claim));
        }
        Map<String, RuleResult.Undecided> ruleResults = new HashMap<>();
        claimsByTag.forEach((key, byTag) -> {
            if (byTag.values().stream().anyMatch(one -> byTag.values().stream().anyMatch(one::contradicts))) {
                String tags = byTag.keySet().stream().limit(5).map(Text::bare).collect(joining(" and "));
                RuleResult.Undecided result = RuleResult.Undecided.invalid(
                        rule.name(),
                        "the tags " + tags + " give " + key.kind().word() + " " + key.id()
                                + " different values; correct or remove one");
                byTag.keySet().forEach(tag -> ruleResults.putIfAbsent(tag, result));
            }
        });
        return ruleResults;
    }

    /**
     * The keys of an undecided run are known if they depend on nothing but the tag's name. Then only those have to be kept,
     * and the keys of the other runs can still change and be released.
     */
    private List<RuleResult> narrowedToItsKeys(RuleResult.Undecided undecided, Run run) {
        Set<String> names = new TreeSet<>();
        for (Action action : rule.actions()) {
            Template template = action.nameTemplate();
            Function<Template.Placeholder, List<String>> values =
                    placeholder -> ClaimMaker.resolve(placeholder, run.inputs());
            if (!template.variables().stream().allMatch(this::followsFromTagName)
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

    private boolean followsFromTagName(Variable variable) {
        return variable.equals(Variable.TAG_NAME)
                || (variable.scope() == Variable.Scope.MATCH
                        && TextPattern.groupNames(rule.forEachTag()).contains(variable.name()));
    }
}
