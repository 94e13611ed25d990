package io.rolecall.core.rules;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A pattern in which {@code *} stands for any text and {@code ?} for one character. */
public record Glob(String pattern) implements TextPattern {
    @Override
    public Optional<Map<String, String>> match(String text, boolean ignoreCase) {
        boolean matches = ignoreCase
                ? wildcardsMatch(pattern.toLowerCase(Locale.ROOT), text.toLowerCase(Locale.ROOT))
                : wildcardsMatch(pattern, text);
        return matches ? Optional.of(Map.of()) : Optional.empty();
    }

    @Override
    public boolean isLiteral() {
        return !pattern.contains("*") && !pattern.contains("?");
    }

    @Override
    public boolean mightMatchKeyAfter(String start) {
        // A key has one slash at most, so the parts before it must match each other.
        if (pattern.contains("/")
                && start.contains("/")
                && !wildcardsMatch(
                        pattern.substring(0, pattern.indexOf('/')), start.substring(0, start.indexOf('/')))) {
            return false;
        }
        for (int i = 0; i < start.length(); i++) {
            if (i < pattern.length() && pattern.charAt(i) == '*') {
                return true;
            }
            if (i >= pattern.length() || (pattern.charAt(i) != '?' && pattern.charAt(i) != start.charAt(i))) {
                return false;
            }
        }
        return pattern.length() > start.length();
    }

    /** Backtracks only to the last star, so it cannot take exponential time. */
    private static boolean wildcardsMatch(String pattern, String text) {
        int inPattern = 0;
        int inText = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (inText < text.length()) {
            int wanted = inPattern < pattern.length() ? pattern.codePointAt(inPattern) : -1;
            int found = text.codePointAt(inText);
            if (wanted == '*') {
                afterStar = ++inPattern;
                starEnd = inText;
            } else if (wanted == '?' || wanted == found) {
                inPattern += Character.charCount(wanted);
                inText += Character.charCount(found);
            } else if (afterStar >= 0) {
                inPattern = afterStar;
                starEnd += Character.charCount(text.codePointAt(starEnd));
                inText = starEnd;
            } else {
                return false;
            }
        }
        while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
            inPattern++;
        }
        return inPattern == pattern.length();
    }
}
