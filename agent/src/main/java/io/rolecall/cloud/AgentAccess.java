package io.rolecall.cloud;

import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an agent would need of its cloud on one machine, and what it would have to work with there.
 *
 * @param podSettings the names of the pod's variables and of its service account's annotations, and its labels as {@code name=value}. Any
 *     of them may give it an identity of its own.
 */
public record AgentAccess(
        CloudSettings settings,
        Set<Source> needs,
        Set<MissingCapability> lacks,
        NodeState node,
        boolean hostNetwork,
        Set<String> podSettings) {
    /** How the agent would fare. */
    public sealed interface Prediction {
        default Optional<String> obstacle() {
            return switch (this) {
                case Blocked blocked -> Optional.of(blocked.reason);
                case Doubtful doubtful -> Optional.of(doubtful.reason);
                case Metadata _, Api _ -> Optional.empty();
            };
        }
    }

    /** The metadata service has all that it needs. */
    public record Metadata() implements Prediction {}

    /** It would call the cloud's API, and has an identity. Whether that has the permission is not shown. */
    public record Api(String permission) implements Prediction {}

    /** {@code reason} ends with the remedy. */
    public record Blocked(String reason) implements Prediction {}

    /** It would fail unless something is set up that cannot be seen from here. {@code reason} ends with the remedy. */
    public record Doubtful(String reason) implements Prediction {}

    public boolean needsTags() {
        return needs.contains(Source.TAGS);
    }

    public boolean podHasAny(String... names) {
        return Stream.of(names).anyMatch(podSettings::contains);
    }
}
