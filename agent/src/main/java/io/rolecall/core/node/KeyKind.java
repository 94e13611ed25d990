package io.rolecall.core.node;

/** The kinds of key that Rolecall manages on a Node. */
public enum KeyKind {
    LABEL("label"),
    TAINT("taint"),
    ANNOTATION("annotation");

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
            case ANNOTATION -> value.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
        };
    }

    /** What {@link #accepts} demands, for an error message. */
    public String valueRule() {
        return switch (this) {
            case LABEL, TAINT -> Syntax.VALUE_RULE;
            case ANNOTATION -> "any well-formed Unicode text";
        };
    }

    /** What follows a key's id on the owned list, where the kinds are mixed. A taint's id already has its effect. */
    public String listSuffix() {
        return switch (this) {
            case LABEL, TAINT -> "";
            case ANNOTATION -> ":annotation";
        };
    }
}
