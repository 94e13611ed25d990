package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.Template;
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
    private record Run(String tagName, Inputs inputs, List<Verdict> verdicts) {
        List<Claim> claims() {
            return verdicts.getFirst() instanceof Verdict.Fired fired ? fired.claims() : List.of();
        }
    }

    List<Verdict> verdicts() {
        List<Run> runs = new ArrayList<>();
        int keys = 0;
        for (Map.Entry<String, String> tag : inputs.certainTags().entrySet()) {
            Optional<Map<String, String>> captures = Glob.firstMatch(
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

        Map<String, Verdict.Undecided> disagreements = disagreements(runs);
        List<Verdict> verdicts = new ArrayList<>();
        for (Run run : runs) {
            Verdict.Undecided disagreement = disagreements.get(run.tagName());
            for (Verdict verdict : disagreement != null ? List.<Verdict>of(disagreement) : run.verdicts()) {
                verdicts.addAll(
                        verdict instanceof Verdict.Undecided undecided
                                        && undecided.key().isEmpty()
                                ? narrowedToItsKeys(undecided, run)
                                : List.of(verdict));
            }
        }
        inputs.unreadTags(rule).ifPresent(verdicts::add);
        if (verdicts.isEmpty()) {
            String reason = "no tag's name matches " + Glob.describe(rule.forEachTag());
            verdicts.add(
                    rule.required()
                            ? Verdict.Undecided.invalid(
                                    rule.name(), reason + ", and the rule is required; tag the machine")
                            : new Verdict.Skipped(rule.name(), reason, Optional.empty()));
        }
        return verdicts;
    }

    /** By the tag's name, the verdict for each run that gives a key another value than some other run does. */
    private Map<String, Verdict.Undecided> disagreements(List<Run> runs) {
        Map<Key, Map<String, Claim>> claimsByTag = new TreeMap<>();
        for (Run run : runs) {
            Wanted.of(run.verdicts())
                    .claims()
                    .forEach((key, claim) -> claimsByTag
                            .computeIfAbsent(key, _ -> new LinkedHashMap<>())
                            .put(run.tagName(), claim));
        }
        Map<String, Verdict.Undecided> verdicts = new HashMap<>();
        claimsByTag.forEach((key, byTag) -> {
            if (byTag.values().stream().anyMatch(one -> byTag.values().stream().anyMatch(one::contradicts))) {
                String tags = byTag.keySet().stream().limit(5).map(Text::bare).collect(joining(" and "));
                Verdict.Undecided verdict = Verdict.Undecided.invalid(
                        rule.name(),
                        "the tags " + tags + " give " + key.kind() + " " + key.id()
                                + " different values; correct or remove one");
                byTag.keySet().forEach(tag -> verdicts.putIfAbsent(tag, verdict));
            }
        });
        return verdicts;
    }

    /**
     * The keys of an undecided run are known if they depend on nothing but the tag's name. Then only those have to be kept,
     * and the keys of the other runs can still change and be released.
     */
    private List<Verdict> narrowedToItsKeys(Verdict.Undecided undecided, Run run) {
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
                : names.stream().<Verdict>map(undecided::onlyFor).toList();
    }

    private boolean followsFromTagName(Variable variable) {
        return variable.equals(Variable.TAG_NAME)
                || (variable.scope() == Variable.Scope.MATCH
                        && Glob.groupNames(rule.forEachTag()).contains(variable.name()));
    }
}
