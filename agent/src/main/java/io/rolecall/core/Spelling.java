package io.rolecall.core;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
    /** The longest name that any cloud gives a tag. Longer text is no misspelling of anything. */
    private static final int MAX_LENGTH = 512;

    /** The candidates, by their normal forms. */
    private final Map<String, String> candidates = new LinkedHashMap<>();

    private Spelling(Collection<String> names) {
        names.stream()
                .filter(name -> name.length() <= MAX_LENGTH)
                .forEach(name -> candidates.putIfAbsent(normalise(name), name));
    }

    /** For looking up many words among the same candidates. */
    public static Spelling among(Collection<String> candidates) {
        return new Spelling(candidates);
    }

    public static Optional<String> closest(String word, Collection<String> candidates) {
        return among(candidates).closest(word);
    }

    /** The candidate that differs from the word only in case, separators or a slip or two of the hand. */
    public Optional<String> closest(String word) {
        int length = normalise(word).length();
        return closest(word, length < 4 ? 0 : length < 8 ? 1 : 2);
    }

    /** The candidate with the fewest slips, for a word that is known to be meant as one of them. It may have this many. */
    public Optional<String> closest(String word, int allowed) {
        if (word.length() > MAX_LENGTH) {
            return Optional.empty();
        }
        String typed = normalise(word);
        for (int slips = 0; slips <= allowed; slips++) {
            for (Map.Entry<String, String> candidate : candidates.entrySet()) {
                if (isWithin(slips, typed, 0, candidate.getKey(), 0)) {
                    return Optional.of(candidate.getValue());
                }
            }
        }
        return Optional.empty();
    }

    /** The end of an error message: the likely word, or else all of them. */
    public static String suggest(String word, Collection<String> candidates) {
        return closest(word, candidates)
                .map(meant -> "did you mean \"" + Text.printable(meant) + "\"?")
                .orElseGet(() ->
                        "use one of " + Text.abbreviate(Text.printable(String.join(", ", candidates)), MAX_LENGTH));
    }

    private static String normalise(String word) {
        return Text.lowerAscii(word).replace("-", "").replace("_", "").replace(" ", "");
    }

    /**
     * Whether the rest of {@code a} becomes the rest of {@code b} with this many slips: a character added, dropped or
     * replaced, or two neighbours swapped. There are two slips at most, so the work is linear in the length.
     */
    private static boolean isWithin(int slips, String a, int fromA, String b, int fromB) {
        if (Math.abs((a.length() - fromA) - (b.length() - fromB)) > slips) {
            return false;
        }
        int i = fromA;
        int j = fromB;
        while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
            i++;
            j++;
        }
        if (i == a.length() || j == b.length()) {
            return true;
        }
        boolean swapped = i + 1 < a.length()
                && j + 1 < b.length()
                && a.charAt(i) == b.charAt(j + 1)
                && a.charAt(i + 1) == b.charAt(j);
        return slips > 0
                && (isWithin(slips - 1, a, i + 1, b, j + 1)
                        || isWithin(slips - 1, a, i + 1, b, j)
                        || isWithin(slips - 1, a, i, b, j + 1)
                        || (swapped && isWithin(slips - 1, a, i + 2, b, j + 2)));
    }
}
