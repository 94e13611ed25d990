package io.rolecall.core.node;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Text;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What operators have told Rolecall about one Node, through its annotations.
 *
 * @param pause the reason, which may be empty text, if Rolecall is to leave the Node alone
 * @param approvals each is the {@link Waiting#approval} of a plan that may go ahead
 */
public record Instructions(Optional<String> pause, Set<String> approvals) {
    public static final Instructions NONE = new Instructions(Optional.empty(), Set.of());
    public static final String PAUSED = "rolecall.io/paused";
    public static final String APPROVED = "rolecall.io/approved";

    /** Takes the values of the two annotations. Null stands for an absent one. */
    public static Instructions of(@Nullable String paused, @Nullable String approved) {
        return paused == null && approved == null
                ? NONE
                : new Instructions(
                        Optional.ofNullable(paused), Set.copyOf(Text.pieces(requireNonNullElse(approved, ""), ",")));
    }
}
