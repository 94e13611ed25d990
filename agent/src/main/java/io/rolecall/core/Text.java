package io.rolecall.core;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Handling of text that somebody else wrote, so that it stays text in logs, Events and terminals. */
public final class Text {
    private static final int QUOTED_LENGTH = 160;
    private static final int MAX_NAMES = 12;

    private Text() {}

    /** The text in double quotes, on one line, and cut short if it is long. */
    public static String quote(String text) {
        return '"'
                + printable(
                        abbreviate(text, QUOTED_LENGTH).replace("\\", "\\\\").replace("\"", "\\\""))
                + '"';
    }

    /** The text as it is when that cannot be misread, else quoted. */
    public static String bare(String text) {
        boolean plain = !text.isEmpty() && text.length() <= 2 * QUOTED_LENGTH;
        for (int i = 0; plain && i < text.length(); i++) {
            char c = text.charAt(i);
            plain = c > ' ' && c < 0x7f && c != '"' && c != '\\';
        }
        return plain ? text : quote(text);
    }

    /** Escapes whatever would break a line, drive a terminal or reorder the text around it. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> out.append(escape(c));
                default -> out.appendCodePoint(c);
            }
        }
        return out.toString();
    }

    private static String escape(int c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(c, c > 0xffff ? 6 : 4);
        };
    }

    /** At most {@code limit} code points, the last three of them dots if any were dropped. */
    public static String abbreviate(String text, int limit) {
        if (text.codePointCount(0, text.length()) <= limit) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, limit - 3)) + "...";
    }

    /** Like {@link #abbreviate}, but drops the middle, for a message that has its subject first and its verdict last. */
    public static String abbreviateMiddle(String text, int limit) {
        if (text.codePointCount(0, text.length()) <= limit) {
            return text;
        }
        return abbreviate(text, limit - limit / 2)
                + text.substring(text.offsetByCodePoints(text.length(), -(limit / 2)));
    }

    /** Lower-cases A to Z alone, as the admission policy does; Unicode would turn the Kelvin sign into a k. */
    public static String lowerAscii(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] >= 'A' && chars[i] <= 'Z') {
                chars[i] = Character.toLowerCase(chars[i]);
            }
        }
        return new String(chars);
    }

    /** The trimmed, non-empty pieces between any of the separator characters. */
    public static List<String> pieces(String text, String separators) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || separators.indexOf(text.charAt(i)) >= 0) {
                String piece = text.substring(start, i).strip();
                if (!piece.isEmpty()) {
                    pieces.add(piece);
                }
                start = i + 1;
            }
        }
        return pieces;
    }

    /** Such as {@code 1 rule} or {@code 2 rules}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as {@code 2 nodes (a, b)}. */
    public static String nodes(List<String> names) {
        return countAndName(names, "node");
    }

    /** Such as {@code 2 pools (a, b)}. */
    public static String countAndName(List<String> names, String noun) {
        return count(names.size(), noun) + " (" + some(names) + ")";
    }

    /** The first few names, and how many more there are. */
    public static String some(List<String> names) {
        return printable(String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES))))
                + (names.size() > MAX_NAMES ? " and " + (names.size() - MAX_NAMES) + " more" : "");
    }
}
