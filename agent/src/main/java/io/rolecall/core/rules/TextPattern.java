package io.rolecall.core.rules;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A pattern for a whole value. The rules file has a glob as plain text, and a regex as {@code {regex: ...}}. */
public sealed interface TextPattern permits Glob, Regex {
    /** The pattern as it is written. */
    String pattern();

    /** If the text matches, this gives the text of each named group that took part. A glob has none. */
    Optional<Map<String, String>> match(String text, boolean ignoreCase);

    /** Whether it matches nothing but its own text. */
    boolean isLiteral();

    /** Whether it might match a key that starts with this text and goes on. Where that is hard to tell, it is assumed. */
    boolean mightMatchKeyAfter(String start);

    default boolean matches(String text) {
        return match(text, false).isPresent();
    }

    /** The captures of the first pattern that matches, if one does. */
    static Optional<Map<String, String>> firstMatch(List<TextPattern> patterns, String text, boolean ignoreCase) {
        for (TextPattern pattern : patterns) {
            Optional<Map<String, String>> captures = pattern.match(text, ignoreCase);
            if (captures.isPresent()) {
                return captures;
            }
        }
        return Optional.empty();
    }

    static boolean anyMatches(List<TextPattern> patterns, String text) {
        return firstMatch(patterns, text, false).isPresent();
    }

    static Set<String> groupNames(List<TextPattern> patterns) {
        Set<String> names = new TreeSet<>();
        for (TextPattern pattern : patterns) {
            if (pattern instanceof Regex regex) {
                names.addAll(regex.groupNames());
            }
        }
        return names;
    }

    static String describe(List<TextPattern> patterns) {
        return patterns.stream()
                .map(each -> (each instanceof Regex ? "the regex " : "") + Text.quote(each.pattern()))
                .collect(joining(" or "));
    }
}
