package io.rolecall.core.node;

import java.util.Optional;

/** What identifies a label or a taint on a Node. Labels sort before taints. */
public sealed interface Key extends Comparable<Key> {

    String name();

    record Label(String name) implements Key {}

    /** A Node can hold one taint name several times, once for each effect. */
    record Taint(String name, Effect effect) implements Key {}

    default String kind() {
        return this instanceof Label ? "label" : "taint";
    }

    /** {@code name} or {@code name:Effect}. */
    default String id() {
        return name() + effectSuffix();
    }

    /** The valid key that has this {@link #id}, if there is one. */
    static Optional<Key> parse(String id) {
        int colon = id.indexOf(':');
        Optional<Key> key = colon < 0
                ? Optional.of(new Label(id))
                : Effect.of(id.substring(colon + 1)).map(effect -> new Taint(id.substring(0, colon), effect));
        return key.filter(parsed -> Syntax.isKey(parsed.name()));
    }

    /** The key with a value, as kubectl writes it. */
    default String with(String value) {
        return name() + (value.isEmpty() && this instanceof Taint ? "" : "=" + value) + effectSuffix();
    }

    private String effectSuffix() {
        return this instanceof Taint taint ? ":" + taint.effect().id() : "";
    }

    private int effectRank() {
        return this instanceof Taint taint ? taint.effect().compareTo(Effect.NO_SCHEDULE) : 0;
    }

    @Override
    default int compareTo(Key other) {
        int order = kind().compareTo(other.kind());
        order = order != 0 ? order : name().compareTo(other.name());
        return order != 0 ? order : effectRank() - other.effectRank();
    }
}
