package io.rolecall.core.rules;

import java.util.List;

/** One entry of {@code when} or {@code unless}. */
public sealed interface Condition {
    List<TextPattern> globs();

    /** The variable is present and matches one of the globs. */
    record Matches(Variable variable, List<TextPattern> globs) implements Condition {}

    /** An earlier rule granted a role that matches one of the globs. */
    record HasRole(List<TextPattern> globs) implements Condition {}
}
