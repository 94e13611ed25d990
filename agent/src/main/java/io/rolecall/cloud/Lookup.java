package io.rolecall.cloud;

import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Binding;
import io.rolecall.core.plan.Verifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a cloud's API said of one Node's machine. */
public sealed interface Lookup {
    /**
     * There is at least one. There may be several if the Node was looked up by its name, since private names repeat across
     * networks.
     *
     * @param partialFailure why some source, such as the group's tags, is unknown in their facts
     */
    record Found(List<Instance> candidates, Optional<CloudException> partialFailure) implements Lookup {}

    /**
     * The API does not show it, which is not the same as its having no tags.
     *
     * @param mayAppear whether to ask again soon, as for a machine that may just have been launched
     */
    record Missing(String reason, boolean mayAppear) implements Lookup {}

    record Failed(CloudException cause) implements Lookup {}

    /** What went wrong, in whole or in part. */
    default Optional<CloudException> failure() {
        return switch (this) {
            case Found found -> found.partialFailure();
            case Missing _ -> Optional.empty();
            case Failed failed -> Optional.of(failed.cause());
        };
    }

    /** What the reader could not find out and has assumed, with the remedy, if there was any such thing. */
    default Optional<String> assumption() {
        boolean isRefused = this instanceof Found found
                && found.candidates().stream()
                        .anyMatch(instance ->
                                instance.lacks().orElse(Set.of()).contains(MissingCapability.WARM_POOL_PERMISSION));
        return isRefused
                ? Optional.of(
                        "without autoscaling:DescribeAutoScalingInstances, a machine that waits in a warm pool is taken to be in service, and loses its gate; grant that or, if you use no warm pools, set aws.warmPools to false")
                : Optional.empty();
    }

    /** The machines that the Node may be. If there is none, this gives one of which nothing is known, and says why. */
    default List<Instance> instances(Query query) {
        return switch (this) {
            case Found found -> found.candidates();
            case Missing missing -> List.of(Instance.of(query.unknown(missing.reason())));
            case Failed failed ->
                List.of(Instance.of(query.unknown(failed.cause().reason())));
        };
    }

    /** Whether this answer shows that the Node is what it claims to be. */
    default Binding bind(Verifier verifier, NodeState node, Optional<String> clusterNetwork) {
        return switch (this) {
            case Found found -> verifier.bind(node, found.candidates(), clusterNetwork);
            case Missing missing ->
                missing.mayAppear() ? verifier.unknown(missing.reason()) : verifier.refused(missing.reason());
            case Failed failed -> verifier.unknown(failed.cause().reason());
        };
    }
}
