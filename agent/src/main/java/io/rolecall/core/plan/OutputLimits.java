package io.rolecall.core.plan;

import io.rolecall.core.node.Key;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.Template;
import java.util.List;
import java.util.function.Function;

/** Bounds on what rules can make of tags, so that no file and no tag can fill the agent's small heap. */
final class OutputLimits {

    /** The characters that placeholders may add to one key, value or list of roles. */
    static final int MAX_FILLED_IN = 64 * 1024;

    /** The length of the explanation that goes with each key. */
    static final int MAX_CAUSE = 400;

    /** The keys that one {@code forEach} may give. */
    static final int MAX_FOR_EACH_KEYS = 1000;

    private OutputLimits() {}

    /** Works out the size before anything is built. With splits, the whole text repeats for each combination of parts. */
    static boolean isTooLong(Action action, Function<Template.Placeholder, List<String>> values) {
        double combinations = 1;
        double added = 0;
        for (Template.Placeholder placeholder : action.placeholders()) {
            List<String> texts = values.apply(placeholder);
            combinations *= texts.size();
            added += texts.stream().mapToInt(String::length).average().orElse(0);
        }
        int literal = action.nameTemplate().parts().stream()
                .mapToInt(part ->
                        part instanceof Template.Literal text ? text.text().length() : 0)
                .sum();
        return combinations * added + (combinations - 1) * (literal + 1) > MAX_FILLED_IN;
    }

    /** Whatever the rule's {@code onError}, this holds up nothing else. */
    static RuleResult.Undecided tooLarge(Claim claim, String subject) {
        return RuleResult.Undecided.invalid(
                        claim.rule(),
                        subject + ", which makes annotation " + claim.key().name() + " larger than "
                                + Key.Annotation.MAX_VALUE_BYTES + " bytes; shorten it")
                .onlyFor(OpenClaims.nameInDoubt(claim.key()))
                .asWarning();
    }

    static RuleResult.Undecided tooManyRuns(Rule rule) {
        return RuleResult.Undecided.invalid(
                rule.name(), "its forEach gives more than " + MAX_FOR_EACH_KEYS + " keys; have it match fewer names");
    }

    static RuleResult.Undecided tooManyKeys(Rule rule) {
        return RuleResult.Undecided.invalid(
                rule.name(),
                "the rules up to this one ask for more than " + Action.MAX_KEYS + " keys; use fewer rules or tags");
    }

    static RuleResult.Undecided tooLong(Rule rule) {
        return RuleResult.Undecided.invalid(
                rule.name(),
                "its placeholders stand for more than " + MAX_FILLED_IN + " characters; use fewer or shorter values");
    }
}
