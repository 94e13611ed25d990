package io.rolecall.core.rules;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import java.util.List;

/** A pattern in which {@code *} stands for any text and {@code ?} for one character. */
public record Glob(String pattern) {

    public static boolean anyMatches(List<Glob> globs, String text) {
        for (Glob glob : globs) {
            if (glob.matches(text)) {
                return true;
            }
        }
        return false;
    }

    public static String describe(List<Glob> globs) {
        return globs.stream().map(glob -> Text.quote(glob.pattern)).collect(joining(" or "));
    }

    /** Backtracks only to the last star, so unlike a regular expression it cannot take exponential time. */
    public boolean matches(String text) {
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
