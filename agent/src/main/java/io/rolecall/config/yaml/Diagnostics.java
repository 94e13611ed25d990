package io.rolecall.config.yaml;

import io.rolecall.core.Text;
import io.rolecall.process.UsageException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what is wrong with a file, so that one run reports all of it. */
public final class Diagnostics {
    private static final int MAX_ERRORS = 100;

    /** {@code mayQuoteValues} is whether the message could give away a secret that the file holds. */
    private record Finding(Position at, String message, boolean mayQuoteValues) {}

    private static final Comparator<Finding> IN_ORDER = Comparator.comparingInt(
                    (Finding finding) -> finding.at().line())
            .thenComparingInt(finding -> finding.at().column());

    private final String file;
    private final Set<Finding> errors = new LinkedHashSet<>();
    private final Set<Finding> warnings = new LinkedHashSet<>();

    public Diagnostics(String file) {
        this.file = file;
    }

    public void error(Position at, String message) {
        add(new Finding(at, message, true));
    }

    /** An error in the file's size or structure, whose message quotes no value. */
    void structuralError(Position at, String message) {
        add(new Finding(at, message, false));
    }

    private void add(Finding error) {
        errors.add(error);
        if (errors.size() == MAX_ERRORS) {
            throw fatal(error.at(), "stopping after " + MAX_ERRORS + " errors");
        }
    }

    public void warning(Position at, String message) {
        warnings.add(new Finding(at, "warning: " + message, true));
    }

    /** For an error after which reading cannot go on. */
    public UsageException fatal(Position at, String message) {
        errors.add(new Finding(at, message, true));
        return failure();
    }

    UsageException fatalStructuralError(Position at, String message) {
        errors.add(new Finding(at, message, false));
        return failure();
    }

    public void throwIfErrors() {
        if (!errors.isEmpty()) {
            throw failure();
        }
    }

    /** A copy to which more warnings can be added without changing this one. */
    public Diagnostics fork() {
        Diagnostics copy = new Diagnostics(file);
        copy.warnings.addAll(warnings);
        return copy;
    }

    public List<String> warnings() {
        return lines(warnings);
    }

    private UsageException failure() {
        return new InvalidFileException(
                lines(errors),
                errors.stream()
                        .min(IN_ORDER)
                        .map(first -> "line " + first.at().line()
                                + (first.mayQuoteValues() ? "" : " (" + first.message() + ")")));
    }

    private List<String> lines(Set<Finding> findings) {
        return findings.stream()
                .sorted(IN_ORDER)
                .map(finding -> Text.printable(
                        file + ":" + finding.at().line() + ":" + finding.at().column() + ": " + finding.message()))
                .toList();
    }
}
