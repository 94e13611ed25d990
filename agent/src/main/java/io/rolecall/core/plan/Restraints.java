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
 * @param held keys to leave alone for now, because admission refuses them or another writer keeps undoing them
 * @param problems to be recorded along with the plan's own
 * @param mayListExisting whether keys that are already on the Node may join the owned list. Admission refuses that while
 *     the policy's permit is narrower than the agent's.
 */
public record Restraints(Set<Key> held, List<Problem> problems, boolean mayListExisting) {
    public static final Restraints NONE = new Restraints(Set.of(), List.of());

    public Restraints(Set<Key> held, List<Problem> problems) {
        this(held, problems, true);
    }

    public Restraints and(Restraints other) {
        Set<Key> both = new HashSet<>(held);
        both.addAll(other.held);
        return new Restraints(both, problems, mayListExisting && other.mayListExisting).and(other.problems);
    }

    public Restraints and(List<Problem> more) {
        return new Restraints(
                held, Stream.concat(problems.stream(), more.stream()).toList(), mayListExisting);
    }
}
