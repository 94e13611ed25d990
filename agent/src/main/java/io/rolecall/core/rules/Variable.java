package io.rolecall.core.rules;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;

/** A value that a rule reads, such as {@code tags.node-role}. The node's name has an empty {@code name}. */
public record Variable(Scope scope, String name) {
    public static final Variable NODE_NAME = new Variable(Scope.NODE_NAME, "");

    public static final Variable EACH_NAME = new Variable(Scope.EACH, "name");
    public static final Variable EACH_VALUE = new Variable(Scope.EACH, "value");

    /** Where a variable's value comes from. */
    public enum Scope {
        TAGS,
        METADATA,
        NODE_LABELS,
        NODE_NAME,
        /** A named group of one of the rule's regexes. */
        MATCH,
        /** The name or the value of the tag or label that {@code forEach} has come to. */
        EACH
    }

    /** Whether it is a label that a kubelet may be able to set on its own Node. */
    public boolean isOpenToKubelet() {
        return scope == Scope.NODE_LABELS && new Key.Label(name).isOpenToKubelet();
    }

    /** For messages, such as {@code tag node-role}. */
    public String describe() {
        return switch (scope) {
            case TAGS -> "tag " + Text.bare(name);
            case METADATA -> "metadata " + name;
            case NODE_LABELS -> "label " + Text.bare(name);
            case NODE_NAME -> "the node's name";
            case MATCH -> "match." + name;
            case EACH -> "the " + name + " that forEach has come to";
        };
    }

    /** For messages, such as {@code tag node-role is "worker"}. */
    public String describe(String value) {
        return describe() + " is " + Text.quote(value);
    }
}
