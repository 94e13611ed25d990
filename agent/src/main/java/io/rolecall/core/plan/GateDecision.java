package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Whether pods may be let onto the node.
 *
 * @param obstacle why the node is not fit for them, even if the gate's timeout lets them on
 */
record GateDecision(List<Change> lifts, Optional<String> obstacle) {

    static GateDecision of(Gate gate, Facts facts, NodeState node, Diff diff, Instant now) {
        if (facts.warming().known().orElse(false)) {
            return new GateDecision(List.of(), Optional.of("the instance is in a warm pool"));
        }
        Optional<String> obstacle = obstacle(facts, diff);
        boolean timedOut =
                gate.deadline(node).filter(deadline -> !now.isBefore(deadline)).isPresent();
        if (obstacle.isPresent() && !timedOut) {
            return new GateDecision(List.of(), obstacle);
        }
        String cause = obstacle.isPresent()
                ? "gate.timeout has passed"
                : diff.ruleResults.stream().anyMatch(RuleResult.Undecided.class::isInstance)
                        ? "every rule is decided, or has onError: warn"
                        : "every rule is decided";
        return new GateDecision(
                node.taints(gate.taint()).stream()
                        .map(key -> new Change(key, node.get(key), null, Gate.RULE, cause, Change.Purpose.LIFT_GATE))
                        .toList(),
                obstacle);
    }

    private static Optional<String> obstacle(Facts facts, Diff diff) {
        RuleResult.Undecided undecided =
                RuleResult.firstBlocking(diff.ruleResults).orElse(null);
        if (undecided != null) {
            return Optional.of("rule " + Text.quote(undecided.rule()) + " is undecided: " + undecided.reason());
        }
        if (facts.machine().known().isPresent() && facts.warming().known().isEmpty()) {
            return Optional.of("it is not known whether the instance is in a warm pool");
        }
        // A removal that admission refuses may never go through, and must not keep the node out of service.
        return diff.withheld.stream()
                .filter(change -> change.after() != null)
                .findFirst()
                .map(GateDecision::describeWithheld);
    }

    static String describeWithheld(Change change) {
        return "cannot yet " + change.summary();
    }
}
