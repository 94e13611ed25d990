package io.rolecall.core.safety;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.Safety;
import java.util.Optional;
import java.util.function.Predicate;

/** A person's consent to a plan, which may cover only some of its changes. */
record Approval(Predicate<Change> covers) {
    /**
     * The widest approval that the plan has, if it has any.
     *
     * @param present the record that the plan would get now
     * @param onNode the record that the Node has of the same plan, which a kubelet's edits may have made a little out of date
     */
    static Optional<Approval> find(Safety safety, NodeState node, Waiting present, Optional<Waiting> onNode) {
        Predicate<Waiting> isListed =
                record -> record.changeId().filter(safety.approved()::contains).isPresent();
        if (isListed.test(present)) {
            return Optional.of(new Approval(_ -> true));
        }
        if (onNode.filter(isListed.or(node::approves)).isPresent()) {
            return Optional.of(new Approval(onNode.get()::mentions));
        }
        String kubeletProofPart =
                PlanIdentifier.kubeletProofPart(present.changeId().orElseThrow());
        return safety.approved().stream().map(PlanIdentifier::kubeletProofPart).anyMatch(kubeletProofPart::equals)
                ? Optional.of(new Approval(change -> !change.key().isOpenToKubelet()))
                : Optional.empty();
    }
}
