package io.rolecall.core.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.Text;
import java.util.Optional;

/** What identifies a label, a taint or an annotation on a Node. Keys sort by kind, and then by name. */
public sealed interface Key extends Comparable<Key> {
    String name();

    KeyKind kind();

    /** Text that tells this key from every other of its kind. */
    String id();

    /** The key with a value, as kubectl writes it. */
    String with(String value);

    record Label(String name) implements Key {
        @Override
        public KeyKind kind() {
            return KeyKind.LABEL;
        }

        @Override
        public String id() {
            return name;
        }

        @Override
        public String with(String value) {
            return name + "=" + value;
        }
    }

    /** A Node can hold one taint name several times, once for each effect. */
    record Taint(String name, Effect effect) implements Key {
        @Override
        public KeyKind kind() {
            return KeyKind.TAINT;
        }

        @Override
        public String id() {
            return name + ":" + effect.id();
        }

        @Override
        public String with(String value) {
            return value.isEmpty() ? id() : name + "=" + value + ":" + effect.id();
        }
    }

    record Annotation(String name) implements Key {
        /** Rolecall keeps its own record under this prefix, so no rule may set an annotation there. */
        public static final String RESERVED_PREFIX = "rolecall.io/";

        /** The longest value that a rule may give, in bytes of UTF-8. It is stored twice: as itself, and in the state. */
        public static final int MAX_VALUE_BYTES = 4096;

        public static boolean isTooLarge(String value) {
            return value.getBytes(UTF_8).length > MAX_VALUE_BYTES;
        }

        @Override
        public KeyKind kind() {
            return KeyKind.ANNOTATION;
        }

        @Override
        public String id() {
            return name;
        }

        /** The value may be any text, so it is quoted and cut short where need be. */
        @Override
        public String with(String value) {
            return name + "=" + Text.bare(value);
        }
    }

    /** Text that tells this key from every other, of any kind. The owned list is made of these. */
    default String listId() {
        return id() + kind().listSuffix();
    }

    /** The valid key that has this {@link #listId}, if there is one. */
    static Optional<Key> parse(String id) {
        int colon = id.indexOf(':');
        Optional<Key> key = colon >= 0 && id.substring(colon).equals(KeyKind.ANNOTATION.listSuffix())
                ? Optional.of(new Annotation(id.substring(0, colon)))
                : colon < 0
                        ? Optional.of(new Label(id))
                        : Effect.of(id.substring(colon + 1)).map(effect -> new Taint(id.substring(0, colon), effect));
        return key.filter(parsed -> Syntax.isKey(parsed.name()));
    }

    /** Whether a kubelet may be able to set it on its own Node. NodeRestriction keeps it from the taints and from some labels. */
    default boolean isOpenToKubelet() {
        return switch (this) {
            case Label label ->
                !label.name.equals(Roles.LEGACY_LABEL)
                        && !label.name.startsWith(Roles.PREFIX)
                        && !label.name.startsWith("node-restriction.kubernetes.io/");
            case Taint _ -> false;
            case Annotation _ -> true;
        };
    }

    /** This key as a taint, if it is one. */
    default Optional<Taint> asTaint() {
        return switch (this) {
            case Taint taint -> Optional.of(taint);
            case Label _, Annotation _ -> Optional.empty();
        };
    }

    @Override
    default int compareTo(Key other) {

        int order = kind().compareTo(other.kind());
        order = order != 0 ? order : name().compareTo(other.name());
        // Only taints can have the same kind and name and yet differ.
        return order != 0 || equals(other)
                ? order
                : asTaint()
                        .orElseThrow()
                        .effect()
                        .compareTo(other.asTaint().orElseThrow().effect());
    }
}
