package io.rolecall.lab;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs a program to its end. */
public final class Shell {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private Shell() {}

    /** How a program ended. */
    public record Result(int exit, String out, String err) {

        /** Its standard output, if it succeeded. */
        public String check() {
            if (exit != 0) {
                throw new IllegalStateException("exit " + exit + ":\n" + out + err);
            }
            return out;
        }
    }

    public static Result run(ProcessBuilder builder) {
        return new Child(builder).finish(LIMIT);
    }

    public static Result run(List<String> command) {
        return run(new ProcessBuilder(command));
    }

    public static String output(String... command) {
        return run(List.of(command)).check();
    }

    public static List<String> concat(List<String> head, String... tail) {
        return Stream.concat(head.stream(), Stream.of(tail)).toList();
    }
}
