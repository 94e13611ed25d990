package io.rolecall.core.node;

import io.rolecall.core.Text;

/**
 * Something that an operator has to put right.
 *
 * @param message the cause and the remedy. It is stored on the Node, so it must not vary while the cause lasts.
 * @param installation the installation that stored it on the Node; {@link Ledger#NO_INSTALLATION} until one has
 */
public record Problem(Subject subject, String message, String installation) {
    /** No agent can store this problem, so whoever reads a state of a newer version reports it. */
    public static final Problem NEWER_STATE = new Problem(
            Subject.Part.STATE,
            "a newer version of Rolecall wrote this Node's state, so this version adds keys but releases none; upgrade again, or use the newer version's cleanup");

    private static final int MAX_MESSAGE = 700;

    public Problem {
        message = Text.abbreviate(Text.printable(message), MAX_MESSAGE);
    }

    public Problem(Subject subject, String message) {
        this(subject, message, Ledger.NO_INSTALLATION);
    }

    public static Problem ofRule(String rule, String message) {
        return new Problem(new Subject.OfRule(rule), message);
    }

    public boolean isAbout(Subject.Part part) {
        return subject == part;
    }

    public Problem withInstallation(String name) {
        return new Problem(subject, message, name);
    }

    /** The problem as one line. */
    public String describe() {
        return "rule " + Text.quote(subject.word()) + ": " + message;
    }
}
