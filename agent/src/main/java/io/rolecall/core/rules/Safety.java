package io.rolecall.core.rules;

import io.rolecall.core.node.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * How many running nodes a mistake may harm before a person has to approve it.
 *
 * @param waitTime how long a disruptive plan waits
 * @param maxNodes the budget: the most Nodes that may be waiting, or have gone ahead with no approval within the period
 * @param minNodeAge a younger Node is new until it has been made right, and even after that gains labels and taints at once
 * @param approved the change ids that go ahead with no wait
 */
public record Safety(Duration waitTime, int maxNodes, Duration period, Duration minNodeAge, Set<String> approved) {
    public static final Safety DEFAULT =
            new Safety(Duration.ofMinutes(5), 2, Duration.ofHours(24), Duration.ofMinutes(10), Set.of());

    /** A clock that is far behind the cluster's, as on a machine that has just booted, does not make an old Node young. */
    public boolean isYoung(NodeState node, Instant now) {
        return Duration.between(node.created(), now).abs().compareTo(minNodeAge) < 0;
    }
}
