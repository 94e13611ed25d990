package io.rolecall.core.node;

/**
 * The kinds of key that Rolecall manages on a Node. Code that treats them differently does so in a {@code switch} with no
 * default, on this or on {@link Key}, so that the compiler finds every place that a new kind must touch.
 */
public enum KeyKind {
    LABEL("label"),
    TAINT("taint");

    private final String word;

    KeyKind(String word) {
        this.word = word;
    }

    /** Its name in messages and in JSON output. */
    public String word() {
        return word;
    }

    /** The name of its list in {@code permit}, and of its section in the state annotation. */
    public String plural() {
        return word + "s";
    }

    /** Whether Kubernetes accepts this value for a key of this kind. */
    public boolean accepts(String value) {
        return switch (this) {
            case LABEL, TAINT -> Syntax.isValue(value);
        };
    }

    /** What {@link #accepts} demands, for an error message. */
    public String valueRule() {
        return switch (this) {
            case LABEL, TAINT -> Syntax.VALUE_RULE;
        };
    }

    /** Whether a key of this kind can give a node a role, as kubectl shows roles. */
    public boolean grantsRoles() {
        return switch (this) {
            case LABEL -> true;
            case TAINT -> false;
        };
    }
}
