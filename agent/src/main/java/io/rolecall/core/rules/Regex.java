package io.rolecall.core.rules;

import java.util.Set;

/** A regular expression that matches in linear time. The core uses the JDK alone, so the reader of the rules file supplies the engine. */
public non-sealed interface Regex extends TextPattern {
    Set<String> groupNames();

    @Override
    default boolean isLiteral() {
        return false;
    }

    @Override
    default boolean mightMatchKeyAfter(String start) {
        String plain = pattern().contains("|")
                ? ""
                : pattern().substring(0, (int)
                        pattern().chars().takeWhile(Character::isLetterOrDigit).count());
        // The last of those characters may be optional, as in "ab?".
        String certain = plain.isEmpty() ? "" : plain.substring(0, plain.length() - 1);
        return start.startsWith(certain) || certain.startsWith(start);
    }
}
