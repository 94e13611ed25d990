package io.rolecall.config;

/**
 * Finds the letters U+1C80 to U+1C88 in a regex, alone or within a range. When it ignores case, RE2/J 1.8 never finishes
 * compiling a regex that has one.
 */
final class UnfoldableLetters {
    private static final int FIRST = 0x1c80;
    private static final int LAST = 0x1c88;

    private UnfoldableLetters() {}

    static boolean areIn(String regex) {
        int classStart = -1;
        int previous = -1;
        int rangeStart = -1;
        for (int at = 0; at < regex.length(); ) {
            int here = at;
            boolean escaped = regex.charAt(at) == '\\' && at + 1 < regex.length();
            int c = regex.codePointAt(escaped ? at + 1 : at);
            at += (escaped ? 1 : 0) + Character.charCount(c);
            int end = escaped && regex.startsWith("x{", here + 1) ? regex.indexOf('}', at) : -1;
            if (end > 0) {
                c = hex(regex.substring(at + 1, end));
                at = end + 1;
            }
            if (c >= FIRST && (rangeStart >= 0 ? rangeStart : c) <= LAST) {
                return true;
            }
            rangeStart = !escaped && c == '-' && classStart >= 0 && rangeStart < 0 ? previous : -1;
            previous = c;
            if (!escaped && c == '[' && classStart < 0) {
                classStart = regex.startsWith("^", at) ? at + 1 : at;
            } else if (!escaped && c == ']' && here > classStart && !regex.startsWith(":]", here - 1)) {
                classStart = -1;
            }
        }
        return false;
    }

    /** Zero for anything that is not a code point, which RE2/J then refuses by itself. */
    private static int hex(String digits) {
        try {
            return Integer.parseInt(digits, 16);
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
