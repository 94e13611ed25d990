package io.rolecall.cli.output;

import io.rolecall.core.Text;
import io.rolecall.process.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Where a command prints. Results go to standard output, and messages and progress to standard error. Safe for use by several threads. */
public final class Printer implements Progress {
    private static final Duration BETWEEN_UPDATES = Duration.ofMillis(100);
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean hasColour;
    private final boolean showsProgress;

    /** The step that the line of progress shows; empty if there is no such line. */
    private String step = "";

    private long lastUpdate;

    public Printer(PrintWriter out, PrintWriter err, boolean hasColour, boolean showsProgress) {
        this.out = out;
        this.err = err;
        this.hasColour = hasColour;
        this.showsProgress = showsProgress;
    }

    public boolean hasColour() {
        return hasColour;
    }

    public String paint(Style style, String text) {
        return hasColour ? "\033[" + style.code + "m" + text + "\033[0m" : text;
    }

    /** Prints a part of a result, and ends no line. */
    public void print(String text) {
        eraseProgress();
        out.print(text);
    }

    public void line(String text) {
        eraseProgress();
        out.println(text);
    }

    /** Prints a titled part of a result, unless it has no lines. */
    public void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            line("");
            line(paint(Style.HEADING, title));
            lines.forEach(each -> line("  " + each));
        }
    }

    /** Prints a message under the program's name. */
    public void say(String message) {
        aside("rolecall: " + Text.printable(message));
    }

    /** Prints a line that is no part of the result, as it is. */
    public void aside(String line) {
        eraseProgress();
        err.println(line);
    }

    /** Prints a question, whose answer is typed on the same line. */
    public void ask(String question) {
        flush();
        err.print("rolecall: " + question);
        err.flush();
    }

    @Override
    public void update(String doing, int done) {
        showProgress(doing, () -> String.valueOf(done));
    }

    @Override
    public void update(String doing, int done, int total) {
        showProgress(doing, () -> done + " of " + total);
    }

    private synchronized void showProgress(String doing, Supplier<String> count) {
        if (showsProgress && (!doing.equals(step) || System.nanoTime() - lastUpdate > BETWEEN_UPDATES.toNanos())) {
            step = doing;
            lastUpdate = System.nanoTime();
            err.print(ERASE_LINE + doing + ": " + count.get());
            err.flush();
        }
    }

    private synchronized void eraseProgress() {
        if (!step.isEmpty()) {
            step = "";
            err.print(ERASE_LINE);
            err.flush();
        }
    }

    public void flush() {
        eraseProgress();
        out.flush();
    }
}
