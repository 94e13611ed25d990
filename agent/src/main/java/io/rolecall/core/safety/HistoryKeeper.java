package io.rolecall.core.safety;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Digests;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers from a Node's {@link History}, and brings it up to date in the write that changes the Node.
 *
 * @param now the wall clock's time, since the history has to outlast the process
 */
public record HistoryKeeper(RuleSet rules, NodeState node, Instant now) {
    /** A tag that keeps changing must not fill the record, so beyond this the oldest changes are counted as one. */
    private static final int MAX_COUNTED = 8;

    /** The record has little room to spare. Roles and role taints come first. */
    private static final int MAX_INHERITED = 20;

    /** A Node that is gated or young is new, until Rolecall has first made it right. */
    public boolean isInService() {
        return history().inService() || (!rules.gate().isOn(node) && !isYoung());
    }

    /** When the Node stops counting against the budget, if it counts now. */
    public Optional<Instant> countsUntil() {
        return node.ledger().lastCounted().flatMap(this::endOfPeriod);
    }

    /** When the Node was last disrupted with no approval. If its annotations were full, only the label tells. */
    public Optional<Instant> lastDisruption() {
        return history().lastDisruption().or(node.ledger()::lastCounted);
    }

    /** A pause holds under a gate only if the record says that the Node is in service, so that much is written even to a paused Node. */
    public Ledger ledgerWhilePaused() {
        History before = history();
        return node.ledger()
                .withHistory(
                        rules.installation(),
                        new History(
                                isInService(),
                                before.lastChange(),
                                before.lastDisruption(),
                                before.counted(),
                                before.cameGated(),
                                before.inherited()));
    }

    /** Whether the changes exactly undo one for which the Node counts against the budget, or several in a row. */
    boolean isUndo(List<Change> changes) {
        return countedAfterUndo(labelsAndTaints(changes)).isPresent();
    }

    /** The plan, with the history that the Node has once it is written. */
    Plan record(Plan plan, Step.Grounds grounds) {
        List<Change> changes = labelsAndTaints(plan.newChanges());
        Instant time = now.truncatedTo(ChronoUnit.SECONDS);
        Optional<List<History.Counted>> afterUndo = countedAfterUndo(changes);
        List<History.Counted> counted = new ArrayList<>(afterUndo.orElseGet(this::counted));
        if (grounds == Step.Grounds.WITHIN_BUDGET) {
            counted.add(new History.Counted(time, fingerprint(changes)));
        }
        if (counted.size() > MAX_COUNTED) {
            long oldest = counted.removeFirst().fingerprint();
            counted.set(
                    0,
                    new History.Counted(
                            counted.getFirst().time(),
                            oldest + counted.getFirst().fingerprint()));
        }
        boolean approved = grounds == Step.Grounds.APPROVED;
        boolean disrupts = !changes.isEmpty()
                && isInService()
                && !approved
                && afterUndo.isEmpty()
                && new Disruption(node).isCausedByAny(changes);

        History before = history();
        History after = new History(
                isInServiceAfter(plan),
                changes.isEmpty() ? before.lastChange() : Optional.of(History.LastChange.of(time, approved, changes)),
                disrupts ? Optional.of(time) : before.lastDisruption(),
                counted,
                before.cameGated() || (!before.inService() && !plan.gateLifts().isEmpty()),
                inherited(plan));
        Ledger ledger = plan.ledger().withHistory(rules.installation(), after);
        // A label that no history accounts for was set while the annotations were full, and lasts for its period too.
        boolean keepsLabel = afterUndo.isEmpty() && countsUntil().isPresent();
        return plan.withLedger(ledger.withLastCounted(ledger.lastCountedInHistories()
                .or(() -> keepsLabel ? node.ledger().lastCounted() : Optional.empty())));
    }

    /** While a rule is undecided, it may still ask for the keys that it asked for before. */
    private Set<Key> inherited(Plan plan) {
        Stream<Key> asked = plan.wanted().claims().values().stream()
                .filter(claim -> claim.kind() != Claim.Kind.ABSENT)
                .map(Claim::key);
        return Stream.concat(asked, plan.undecided() > 0 ? history().inherited().stream() : Stream.empty())
                .filter(key -> !(key instanceof Key.Annotation)
                        && node.get(key) != null
                        && !plan.ledger().entries().containsKey(key))
                .distinct()
                .sorted(Comparator.comparing(
                                (Key key) -> Roles.named(key, "any").isEmpty())
                        .thenComparing(Comparator.naturalOrder()))
                .limit(MAX_INHERITED)
                .collect(toSet());
    }

    /** A gate that times out puts an old Node in service too, in the write that lifts it. */
    private boolean isInServiceAfter(Plan plan) {
        return isInService()
                || (plan.unsettled().isEmpty() && plan.withheld().isEmpty())
                || (!plan.gateLifts().isEmpty() && !isYoung());
    }

    private boolean isYoung() {
        return rules.safetyOrDefault().isYoung(node, now);
    }

    private History history() {
        return node.ledger().history(rules.installation());
    }

    /** Empty if the period that began at this time is over, or if {@code safety} is off. */
    private Optional<Instant> endOfPeriod(Instant start) {
        return rules.safety().map(safety -> start.plus(safety.period())).filter(now::isBefore);
    }

    private List<History.Counted> counted() {
        return history().counted().stream()
                .filter(change -> endOfPeriod(change.time()).isPresent())
                .toList();
    }

    /** What the Node still counts for after these changes of labels and taints; empty if they are no undo. */
    private Optional<List<History.Counted>> countedAfterUndo(List<Change> changes) {
        List<History.Counted> counted = new ArrayList<>(counted());
        if (counted.isEmpty() || changes.isEmpty()) {
            return Optional.empty();
        }
        long undo = fingerprint(changes);
        for (int first = 0; first < counted.size(); first++) {
            long sum = undo;
            for (int last = first; last < counted.size(); last++) {
                sum += counted.get(last).fingerprint();
                if (sum == 0) {
                    counted.subList(first, last + 1).clear();
                    return Optional.of(counted);
                }
            }
        }
        return Optional.empty();
    }

    private static List<Change> labelsAndTaints(List<Change> changes) {
        return changes.stream()
                .filter(change -> !(change.key() instanceof Key.Annotation))
                .toList();
    }

    /**
     * A number that stands for what the changes do. Each adds a hash of its key's new value and subtracts one of the old. So the
     * fingerprints of several plans add up to zero if, and in practice only if, the Node ends as it began.
     */
    private static long fingerprint(List<Change> changes) {
        return changes.stream()
                .mapToLong(change -> hash(change.key(), change.after()) - hash(change.key(), change.before()))
                .sum();
    }

    private static long hash(Key key, @Nullable String value) {
        return HexFormat.fromHexDigitsToLong(
                Digests.of(Digests.join(Stream.<@Nullable String>of(key.listId(), value))), 0, 16);
    }
}
