package io.rolecall.cli;

/** The codes that a command exits with. The runtime exits with 3 when it is out of memory. */
public final class ExitCode {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int BAD_USAGE = 2;
    public static final int WOULD_CHANGE = 4;

    private ExitCode() {}

    public static int doneIf(boolean succeeded) {
        return succeeded ? DONE : FAILED;
    }
}
