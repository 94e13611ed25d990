package io.rolecall.core.rules;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the agent may change. The chart's admission policy enforces the same on the apiserver. */
public record Permit(
        List<TextPattern> labels,
        List<TextPattern> taints,
        Set<Effect> effects,
        List<TextPattern> controlPlaneNodes,
        List<TextPattern> annotations) {
    public static final Permit DEFAULT = new Permit(
            List.of(new Glob(Roles.PREFIX + "*"), new Glob(Roles.LEGACY_LABEL)),
            List.of(new Glob(Roles.PREFIX + "*")),
            Set.of(Effect.NO_SCHEDULE, Effect.PREFER_NO_SCHEDULE),
            List.of(),
            List.of());

    /** Whether the list for this kind of key covers the name. */
    public boolean lists(KeyKind kind, String name) {
        return TextPattern.anyMatches(listFor(kind), name) && !isReserved(kind, name);
    }

    public List<TextPattern> listFor(KeyKind kind) {
        return switch (kind) {
            case LABEL -> labels;
            case TAINT -> taints;
            case ANNOTATION -> annotations;
        };
    }

    private static boolean isReserved(KeyKind kind, String name) {
        return switch (kind) {
            case ANNOTATION -> name.startsWith(Key.Annotation.RESERVED_PREFIX);
            case LABEL -> name.equals(Waiting.LABEL.name()) || name.equals(History.DISRUPTED_LABEL.name());
            case TAINT -> false;
        };
    }

    /** Why no node may have this key changed, if that is so. */
    public Optional<String> refusal(Key key) {
        if (isReserved(key.kind(), key.name())) {
            return Optional.of(key.kind().word() + " " + key.name()
                    + " is under a prefix that Rolecall keeps for itself; use another");
        }
        if (!lists(key.kind(), key.name())) {
            return Optional.of(key.kind().word() + " " + key.name() + " is not permitted; "
                    + nearestListedRole(key)
                            .map(role -> "did you mean the role " + Text.quote(role) + "? If not, ")
                            .orElse("")
                    + "add it to permit." + key.kind().plural());
        }
        return key.asTaint().flatMap(taint -> refusal(taint.effect()));
    }

    /** Where the roles are listed by name, one that is not listed is more likely a wrong tag than a new role. */
    private Optional<String> nearestListedRole(Key key) {
        List<String> listed = listFor(key.kind()).stream()
                .filter(glob -> glob.isLiteral() && glob.pattern().startsWith(Roles.PREFIX))
                .map(glob -> glob.pattern().substring(Roles.PREFIX.length()))
                .toList();
        return Roles.named(key, "")
                .flatMap(role -> Spelling.among(listed).closest(role, Math.clamp(role.length() / 2, 1, 3)));
    }

    public Optional<String> refusal(Effect effect) {
        return effects.contains(effect)
                ? Optional.empty()
                : Optional.of("effect " + effect.id() + " is not permitted; add it to permit.effects");
    }

    /** Why this node may not have the key set to the value, or removed if that is null. */
    public Optional<String> refusal(Key key, @Nullable String value, NodeState node, Gate gate) {
        if (gate.is(key)) {
            return value == null
                    ? Optional.empty()
                    : Optional.of("taint " + key.name() + " is the gate, which is never added");
        }
        if (Roles.isControlPlane(key, requireNonNullElse(value, ""))
                && !node.hasControlPlaneLabel()
                && !TextPattern.anyMatches(controlPlaneNodes, node.name())) {
            return refusal(key)
                    .or(
                            () -> Optional.of(
                                    key.kind().word() + " " + key.name()
                                            + " would name a control-plane role, which is not permitted on a node that has none; name the node in permit.controlPlaneNodes"));
        }
        return refusal(key);
    }
}
