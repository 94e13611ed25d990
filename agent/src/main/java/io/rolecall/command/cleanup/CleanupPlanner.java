package io.rolecall.command.cleanup;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Works out what {@code cleanup} does to a Node.
 *
 * @param bounds gives the permit and the gate
 * @param installation the one that is cleaned up; empty for all of them
 * @param keepsKeys whether only the record goes, so that the keys stay as if someone else had set them
 */
public record CleanupPlanner(RuleSet bounds, Optional<String> installation, boolean leavesGate, boolean keepsKeys) {
    public Plan plan(NodeState node) {
        if (keepsKeys) {
            return Plan.of(List.of(), forgetting(node.ledger()));
        }
        // Entries that name no installation go first, so that none takes over those that cannot be released.
        Set<String> installations = new LinkedHashSet<>(List.of(Ledger.NO_INSTALLATION));
        installations.addAll(installation.map(Set::of).orElseGet(node.ledger()::installations));
        PlanConstraints constraints = leavesGate
                ? new PlanConstraints(Set.copyOf(node.taints(bounds.gate().taint())), List.of())
                : PlanConstraints.NONE;
        return Planner.cleanup(
                bounds, installations, node, InstantSource.system().instant(), constraints);
    }

    private Ledger forgetting(Ledger ledger) {
        if (ledger.newer() || installation.isEmpty()) {
            return ledger.newer() ? ledger : Ledger.EMPTY;
        }
        String name = installation.get();
        NavigableMap<Key, Ledger.Entry> entries = new TreeMap<>(ledger.entries());
        entries.values().removeIf(entry -> Ledger.belongsTo(name, entry.installation()));
        NavigableSet<Key> owned = new TreeSet<>(ledger.owned());
        owned.retainAll(entries.keySet());
        return ledger.withEntries(entries)
                .withOwned(owned)
                .withProblems(name, List.of())
                .withWaiting(name, Optional.empty())
                .withoutHistory(name);
    }

    /** Why the Node is not clean even after this plan, if it is not. */
    public static Optional<String> whatRemains(Plan plan) {
        if (plan.ledger().newer()) {
            return Optional.of("a newer version wrote its state, so nothing was released; use that version's cleanup");
        }
        if (!plan.unreleased().isEmpty()) {
            return Optional.of(
                    "these keys stay on record, since permit does not cover them (is --config the agents' file?): "
                            + plan.unreleased().stream().map(Key::id).collect(joining(", ")));
        }
        return plan.problems().isEmpty() ? Optional.empty() : Optional.of("some keys could not be released");
    }
}
