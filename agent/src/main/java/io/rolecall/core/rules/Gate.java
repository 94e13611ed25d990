package io.rolecall.core.rules;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The start-up taint, which the agent lifts and never adds. The timeout counts from the Node's creation. */
public record Gate(String taint, Optional<Duration> timeout) {
    public static final Gate DEFAULT =
            new Gate("startup-taint.cluster-autoscaler.kubernetes.io/rolecall", Optional.empty());

    /** What stands for a rule's name where the gate is concerned. */
    public static final String RULE = "gate";

    public boolean is(Key key) {
        return key instanceof Key.Taint && key.name().equals(taint);
    }

    public boolean isOn(NodeState node) {
        return !node.taints(taint).isEmpty();
    }

    public Optional<Instant> deadline(NodeState node) {
        return timeout.map(node.created()::plus);
    }
}
