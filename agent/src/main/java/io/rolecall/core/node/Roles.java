package io.rolecall.core.node;

import io.rolecall.core.Text;
import java.util.List;
import java.util.Optional;

/** How Kubernetes spells a role. */
public final class Roles {
    public static final String PREFIX = "node-role.kubernetes.io/";
    public static final String LEGACY_LABEL = "kubernetes.io/role";

    /** What kubectl shows for a node that has no role. No role can have this name. */
    public static final String NONE = "<none>";

    /** The characters that separate several roles in one piece of text. */
    public static final String SEPARATORS = ",;+";

    public static final List<String> CONTROL_PLANE = List.of("control-plane", "controlplane", "master", "etcd");

    private Roles() {}

    public static Key label(String role) {
        return new Key.Label(PREFIX + role);
    }

    /** The roles in one entry of a rule's {@code roles}. */
    public static List<String> split(String entry) {
        return Text.pieces(Text.lowerAscii(entry), SEPARATORS);
    }

    /** The role that a label or taint with this value names, if any. */
    public static Optional<String> named(Key key, String value) {
        if (key instanceof Key.Annotation) {
            return Optional.empty();
        }
        if (key.name().startsWith(PREFIX)) {
            return Optional.of(key.name().substring(PREFIX.length()));
        }
        boolean legacy = key instanceof Key.Label && key.name().equals(LEGACY_LABEL);
        return legacy && !value.isEmpty() ? Optional.of(value) : Optional.empty();
    }

    /** The role that a node has through this key. A taint may name a role, but grants none. */
    public static Optional<String> granted(Key key, String value) {
        return key instanceof Key.Label ? named(key, value) : Optional.empty();
    }

    public static boolean isControlPlane(Key key, String value) {
        return named(key, value)
                .filter(role -> CONTROL_PLANE.contains(Text.lowerAscii(role)))
                .isPresent();
    }
}
