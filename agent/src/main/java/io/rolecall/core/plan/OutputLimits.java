package io.rolecall.core.plan;

import io.rolecall.core.rules.Rule;

/** Bounds on what rules can make of tags, so that no file and no tag can fill the agent's small heap. */
final class OutputLimits {
    /** The keys that all rules together may ask for or skip, counting repeats. The state can record far fewer. */
    static final int MAX_KEYS = 10_000;

    /** The characters that placeholders may add to one key, value or list of roles. */
    static final int MAX_FILLED_IN = 64 * 1024;

    /** The length of the explanation that goes with each key. */
    static final int MAX_CAUSE = 400;

    private OutputLimits() {}

    static Verdict.Undecided tooManyKeys(Rule rule) {
        return Verdict.Undecided.invalid(
                rule.name(),
                "the rules up to this one ask for more than " + MAX_KEYS + " keys; use fewer rules or tags");
    }

    static Verdict.Undecided tooLong(Rule rule) {
        return Verdict.Undecided.invalid(
                rule.name(),
                "its placeholders stand for more than " + MAX_FILLED_IN + " characters; use fewer or shorter values");
    }
}
