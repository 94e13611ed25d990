package io.rolecall.config;

import static java.util.Objects.requireNonNull;

import io.rolecall.core.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Estimates how large a regex is once its counted repeats are written out, without compiling it. RE2/J has no limit of its
 * own, and would fill the heap on {@code ((a{1000}){1000}){1000}}.
 */
final class RegexSize {
    /** A Unicode class such as {@code \pL} is a table of hundreds of ranges. */
    private static final int UNICODE_CLASS = 100;

    private final String source;
    private int at;

    private RegexSize(String source) {
        this.source = source;
    }

    /** A double, since nested repeats soon pass any integer's range. */
    static double of(String source) {
        return new RegexSize(source).estimate();
    }

    private double estimate() {
        Deque<Double> outerTotals = new ArrayDeque<>();
        double total = 0;
        double last = 0;
        while (at < source.length()) {
            char c = source.charAt(at++);
            int times = c == '{' ? repeatCount() : 0;
            if (times > 0) {
                total += last * (times - 1);
                last *= times;
            } else if (c == '(') {
                outerTotals.push(total);
                total = 0;
                last = 0;
            } else if (c == ')' && !outerTotals.isEmpty()) {
                // A group of flags alone, such as (?i), lets a repeat apply to what came before it.
                last = total + 2 + (isFlagGroupEnd() ? requireNonNull(outerTotals.peek()) : 0);
                total += 2 + outerTotals.pop();
            } else if (c == '*' || c == '+' || c == '?') {
                total++;
                last++;
            } else {
                double size = c == '\\' ? escape() : c == '[' ? characterClass() : 1;
                last = size == 0 ? last : size;
                total += size;
            }
        }
        return total + outerTotals.stream().mapToDouble(Double::doubleValue).sum();
    }

    private boolean isFlagGroupEnd() {
        int open = source.lastIndexOf("(?", at);
        return open >= 0
                && open + 2 < at
                && source.substring(open + 2, at - 1).chars().allMatch(c -> "imsU-".indexOf(c) >= 0);
    }

    /** Reads the rest of {@code {n}}, {@code {n,}} or {@code {n,m}}, and gives the larger number; zero for anything else. */
    private int repeatCount() {
        int end = source.indexOf('}', at);
        List<String> numbers = end < 0 ? List.of() : Text.pieces(source.substring(at, end), ",");
        if (numbers.isEmpty()
                || !numbers.stream()
                        .allMatch(
                                number -> number.length() < 9 && number.chars().allMatch(c -> c >= '0' && c <= '9'))) {
            return 0;
        }
        at = end + 1;
        return Math.max(1, numbers.stream().mapToInt(Integer::parseInt).max().orElseThrow());
    }

    /** Reads what follows a backslash. */
    private int escape() {
        char kind = at < source.length() ? source.charAt(at++) : '\\';
        if (kind == 'Q') {
            int end = source.indexOf("\\E", at);
            int length = (end < 0 ? source.length() : end) - at;
            at = end < 0 ? source.length() : end + 2;
            return length;
        }
        if ("pPx".indexOf(kind) >= 0 && source.startsWith("{", at)) {
            at = Math.max(at, source.indexOf('}', at) + 1);
        } else if (kind == 'p' || kind == 'P') {
            at++;
        }
        return kind == 'p' || kind == 'P' ? UNICODE_CLASS : 1;
    }

    /** Reads the rest of a bracketed class, in which round brackets and braces are ordinary characters. */
    private int characterClass() {
        int size = 1;
        at += source.startsWith("^", at) ? 1 : 0;
        for (int first = at; at < source.length() && (at == first || source.charAt(at) != ']'); ) {
            int namedEnd = source.startsWith("[:", at) ? source.indexOf(":]", at + 2) : -1;
            if (namedEnd >= 0) {
                at = namedEnd + 2;
            } else if (source.charAt(at++) == '\\') {
                size += escape() - 1;
            }
        }
        at++;
        return Math.max(size, 1);
    }
}
