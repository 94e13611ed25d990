package io.rolecall.daemon.reconcile;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.kube.node.LedgerCodec;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Notices when another writer keeps undoing a key of one Node, or the state annotation, and slows the repairs of it. */
final class WriteFightDetector {
    private final RandomGenerator random;
    private final Map<Key, RepeatedWriteCounter> keys = new TreeMap<>();
    private final Map<Key, String> otherWriters = new HashMap<>();
    private final RepeatedWriteCounter state = new RepeatedWriteCounter();

    WriteFightDetector(RandomGenerator random) {
        this.random = random;
    }

    void applied(Plan plan, NodeDocument before, NodeDocument after, Instant now) {
        for (Change change : plan.changes()) {
            Key key = change.key();
            boolean kept = Objects.equals(after.state().get(key), change.after());
            RepeatedWriteCounter counter = keys.computeIfAbsent(key, _ -> new RepeatedWriteCounter());
            counter.wrote(change.after(), kept, now, random);
            if (counter.isFight()) {
                otherWriters.computeIfAbsent(
                        key,
                        _ -> kept
                                ? before.otherWriterOf(key).map(Text::quote).orElse("another writer")
                                : "a mutating admission webhook");
            } else {
                otherWriters.remove(key);
            }
        }

        boolean stored =
                NodePatch.of(after, plan).filter(NodePatch::changesLedger).isEmpty();
        if (plan.changes().isEmpty() || !stored) {
            state.wrote(
                    LedgerCodec.encode(plan.ledger(), before.annotation(LedgerCodec.ANNOTATION)), stored, now, random);
        }
    }

    /** Whether a write of the state annotation alone has to wait. */
    boolean delaysState(Instant now) {
        return state.mustWait(now);
    }

    Optional<Problem> fightOverState(Instant now) {
        if (!state.isFight() || state.isOver(now)) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                Subject.Part.WRITE_FIGHT,
                "another writer or a webhook keeps undoing the annotation " + LedgerCodec.ANNOTATION + " or "
                        + LedgerCodec.OWNED_ANNOTATION
                        + ", without which no key can be released; exempt them there"));
    }

    PlanConstraints constraints(Instant now) {
        keys.values().removeIf(counter -> counter.isOver(now));
        otherWriters.keySet().retainAll(keys.keySet());
        Set<Key> frozen = new HashSet<>();
        List<Problem> problems = new ArrayList<>();
        keys.forEach((key, counter) -> {
            if (counter.isFight()) {
                problems.add(
                        new Problem(
                                Subject.Part.WRITE_FIGHT,
                                otherWriters.get(key) + " keeps undoing "
                                        + key.kind().word() + " " + key.id()
                                        + ", so repairs of it are slowed; stop that writer, or change the rule to agree with it"));
            }
            if (counter.mustWait(now)) {
                frozen.add(key);
            }
        });
        return new PlanConstraints(frozen, problems);
    }

    /** When a delay or a fight next ends, which calls for a pass. */
    Optional<Instant> nextChange(Instant now) {
        return Stream.concat(keys.values().stream(), Stream.of(state))
                .filter(counter -> counter.isFight() && !counter.isOver(now))
                .map(counter -> counter.nextChange(now))
                .min(Comparator.naturalOrder());
    }
}
