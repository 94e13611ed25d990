package io.rolecall.core.plan;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the running agent has learnt that a plan must respect.
 *
 * @param frozenKeys keys to leave alone for now, because admission refuses them or another writer keeps undoing them
 * @param problems to be recorded along with the plan's own
 * @param mayListExisting whether keys that are already on the Node may join the owned list. Admission refuses that while
 *     the policy's permit is narrower than the agent's.
 */
public record PlanConstraints(Set<Key> frozenKeys, List<Problem> problems, boolean mayListExisting) {
    public static final PlanConstraints NONE = new PlanConstraints(Set.of(), List.of());

    public PlanConstraints(Set<Key> frozenKeys, List<Problem> problems) {
        this(frozenKeys, problems, true);
    }

    public PlanConstraints and(PlanConstraints other) {
        Set<Key> both = new HashSet<>(frozenKeys);
        both.addAll(other.frozenKeys);
        return new PlanConstraints(both, problems, mayListExisting && other.mayListExisting).and(other.problems);
    }

    public PlanConstraints and(List<Problem> more) {
        return new PlanConstraints(
                frozenKeys, Stream.concat(problems.stream(), more.stream()).toList(), mayListExisting);
    }
}
