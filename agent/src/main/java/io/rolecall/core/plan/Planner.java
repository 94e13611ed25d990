package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.ownership.OwnedList;
import io.rolecall.core.ownership.Ownership;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Works out what to change on a Node. It is a pure function, which {@code run}, {@code plan} and {@code cleanup} share. */
public final class Planner {
    private static final int MAX_PASSES = 4;

    private Planner() {}

    /** The plan of a command, which has no constraints and knows nothing of the Node's past. */
    public static Plan plan(RuleSet rules, Facts facts, NodeState node, Instant now) {
        return plan(rules, facts, node, now, PlanConstraints.NONE, Optional.empty());
    }

    /** The plan leads to where the Node ends up. Whether it has to wait first is for {@code core.safety} to say. */
    public static Plan plan(
            RuleSet rules,
            Facts facts,
            NodeState node,
            Instant now,
            PlanConstraints constraints,
            Optional<LastConverged> lastConverged) {
        Ownership ownership = Ownership.of(rules, node);
        NodeState state = ownership.view(node);

        // A change can alter a label that a rule reads.
        // Planning again on the result puts the follow-up in the same write.
        NavigableMap<Key, Change> changes = new TreeMap<>();
        Diff diff;
        int passes = 0;
        boolean settled;
        Inputs.OfNode inputs = Inputs.ofNode(rules, state);
        do {
            diff = new Diff(rules, facts, state, ownership, constraints.frozenKeys());
            diff.changes.forEach(change -> changes.merge(change.key(), change, Change::then));
            NodeState next = state.after(diff.changes, state.ledger().withEntries(diff.entries));
            Inputs.OfNode nextInputs = Inputs.ofNode(rules, next);
            // Releases can also make room in a full ledger.
            settled = inputs.equals(nextInputs) && (diff.changes.isEmpty() || !diff.outOfRoom);
            inputs = nextInputs;
            state = next;
        } while (!settled && ++passes < MAX_PASSES);
        changes.values().removeIf(change -> Objects.equals(change.before(), change.after()));

        Causes causes = new Causes(rules, facts, node, diff.ruleResults, lastConverged);
        List<Change> all = new ArrayList<>(changes.values());
        all.replaceAll(causes::explain);
        List<Change> withheld = new ArrayList<>(diff.withheld);
        withheld.addAll(diff.withheldHarmlessly);
        withheld.replaceAll(causes::explain);
        GateDecision gate = GateDecision.of(rules.gate(), facts, node, diff, now);
        Optional<String> unsettled = gate.obstacle();
        for (Change lift : gate.lifts()) {
            if (constraints.frozenKeys().contains(lift.key())) {
                withheld.add(lift);
                unsettled = unsettled.or(() -> Optional.of(GateDecision.describeWithheld(lift)));
            } else {
                all.add(lift);
            }
        }

        Set<Problem> problems = new LinkedHashSet<>(PlanProblems.of(diff, facts, node));
        problems.addAll(constraints.problems());
        Ledger ledger = node.ledger()
                .withEntries(ownership.merge(diff.entries))
                .withProblems(rules.installation(), List.copyOf(problems))
                .withWaiting(rules.installation(), Optional.empty());
        return new Plan(
                List.copyOf(all),
                List.copyOf(withheld),
                ledger.withOwned(OwnedList.after(rules, node, node.after(all, ledger), constraints.mayListExisting())),
                List.copyOf(problems),
                diff.ruleResults,
                diff.wanted,
                List.copyOf(diff.unreleased.keySet()),
                unsettled);
    }

    /** The plan that releases everything that these installations have on record, and lifts the gate.
     *
     * @param bounds gives the permit and the gate; its rules are ignored
     */
    public static Plan cleanup(
            RuleSet bounds,
            Collection<String> installations,
            NodeState node,
            Instant now,
            PlanConstraints constraints) {
        List<Change> changes = new ArrayList<>();
        Set<Problem> problems = new LinkedHashSet<>();
        Set<Key> unreleased = new TreeSet<>();
        NodeState state = node;
        for (String installation : installations) {
            RuleSet nothing = bounds.withRules(List.of()).withInstallation(installation);
            Plan plan = plan(nothing, Facts.unread(Optional.empty()), state, now, constraints, Optional.empty());
            plan.changes().forEach(change -> changes.add(change.because("rolecall cleanup was run", change.purpose())));
            problems.addAll(plan.problems());
            unreleased.addAll(plan.unreleased());
            state = state.after(plan.changes(), plan.ledger().withoutHistory(installation));
        }
        return new Plan(
                List.copyOf(changes),
                List.of(),
                state.ledger(),
                List.copyOf(problems),
                List.of(),
                Wanted.of(List.of()),
                List.copyOf(unreleased),
                Optional.empty());
    }
}
