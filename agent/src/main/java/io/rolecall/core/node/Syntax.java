package io.rolecall.core.node;

import io.rolecall.core.Digests;

/** Kubernetes' rules for the keys and values of labels and taints. One bad entry would fail the whole write. */
public final class Syntax {
    public static final String VALUE_RULE =
            "at most 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at each end";
    public static final String KEY_RULE = "an optional lower-case DNS prefix and \"/\", then " + VALUE_RULE;

    private static final int MAX_NAME = 63;
    private static final int MAX_PREFIX = 253;
    private static final int HASH_DIGITS = 10;

    private Syntax() {}

    public static boolean isKey(String key) {
        int slash = key.indexOf('/');
        String name = key.substring(slash + 1);
        return !name.isEmpty() && isValue(name) && (slash < 0 || isSubdomain(key.substring(0, slash)));
    }

    public static boolean isValue(String value) {
        if (value.length() > MAX_NAME) {
            return false;
        }
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (!isAlphanumeric(c) && (i == 0 || i == value.length() - 1 || !isPunctuation(c))) {
                return false;
            }
        }
        return true;
    }

    /** The form of a key's prefix, and of a Node's name. */
    public static boolean isSubdomain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean atEdge = i == 0 || i == text.length() - 1 || text.charAt(i - 1) == '.' || text.charAt(i + 1) == '.';
            boolean lowerOrDigit = isAlphanumeric(c) && !Character.isUpperCase(c);
            if (!lowerOrDigit && (atEdge || (c != '-' && c != '.'))) {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= MAX_PREFIX;
    }

    /** A DNS name up to its first dot. */
    public static String firstLabel(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }

    /**
     * Makes any text a valid value. Valid text is unchanged; otherwise each run of other characters becomes a dash. Where
     * that would lose what tells values apart (the tail of a long one, letters of another script), a hash is appended.
     */
    public static String slug(String text) {
        StringBuilder slug = new StringBuilder();
        boolean lossy = false;
        boolean gap = false;
        for (int c : text.codePoints().toArray()) {
            if (isAlphanumeric(c) || (isPunctuation(c) && !slug.isEmpty())) {
                slug.append(gap && !slug.isEmpty() ? "-" : "").appendCodePoint(c);
                gap = false;
            } else {
                gap = true;
                lossy |= c > 0x7f;
            }
        }
        String readable = trimEnd(slug, slug.length());
        if (!lossy && readable.length() <= MAX_NAME && readable.isEmpty() == text.isEmpty()) {
            return readable;
        }
        String head = trimEnd(slug, Math.min(slug.length(), MAX_NAME - HASH_DIGITS - 1));
        String hash = Digests.of(text).substring(0, HASH_DIGITS);
        return head.isEmpty() ? hash : head + "-" + hash;
    }

    private static String trimEnd(StringBuilder text, int length) {
        int end = length;
        while (end > 0 && !isAlphanumeric(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end);
    }

    private static boolean isAlphanumeric(int c) {
        return c < 0x7f && Character.isLetterOrDigit(c);
    }

    private static boolean isPunctuation(int c) {
        return c == '-' || c == '_' || c == '.';
    }
}
