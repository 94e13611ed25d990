package io.rolecall.daemon;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Restraints;
import io.rolecall.kube.LedgerCodec;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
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

/** Slows the repair of keys that another writer keeps undoing. For the reconciling thread only. */
final class Fights {
    private final RandomGenerator random;
    private final Map<Key, Strikes> keys = new TreeMap<>();
    private final Map<Key, String> culprits = new HashMap<>();
    private final Strikes state = new Strikes();

    Fights(RandomGenerator random) {
        this.random = random;
    }

    void applied(Plan plan, NodeDocument before, NodeDocument after, Instant now) {
        for (Change change : plan.changes()) {
            Key key = change.key();
            boolean stuck = Objects.equals(after.state().get(key), change.after());
            Strikes strikes = keys.computeIfAbsent(key, _ -> new Strikes());
            strikes.wrote(change.after(), stuck, now, random);
            if (strikes.isFight()) {
                culprits.computeIfAbsent(
                        key,
                        _ -> stuck
                                ? before.otherWriterOf(key).map(Text::quote).orElse("another writer")
                                : "a mutating admission webhook");
            } else {
                culprits.remove(key);
            }
        }
        String sent = LedgerCodec.encode(plan.ledger(), before.annotation(LedgerCodec.ANNOTATION));
        boolean stored =
                NodePatch.of(after, plan).filter(NodePatch::changesLedger).isEmpty();
        if (plan.changes().isEmpty() || !stored) {
            state.wrote(sent, stored, now, random);
        }
    }

    /** Whether a write of the state annotation alone has to wait. */
    boolean holdsState(Instant now) {
        return state.holds(now);
    }

    Optional<Problem> overState(Instant now) {
        return Optional.of(new Problem(
                        "write-fight",
                        "another writer or a webhook keeps undoing the annotation " + LedgerCodec.ANNOTATION + " or "
                                + LedgerCodec.OWNED_ANNOTATION
                                + ", without which no key can be released; exempt them there"))
                .filter(_ -> state.isFight() && !state.isOver(now));
    }

    Restraints restraints(Instant now) {
        keys.values().removeIf(strikes -> strikes.isOver(now));
        culprits.keySet().retainAll(keys.keySet());
        Set<Key> held = new HashSet<>();
        List<Problem> problems = new ArrayList<>();
        keys.forEach((key, strikes) -> {
            if (strikes.isFight()) {
                problems.add(
                        new Problem(
                                "write-fight",
                                culprits.get(key) + " keeps undoing " + key.kind() + " " + key.id()
                                        + ", so repairs of it are slowed; stop that writer, or change the rule to agree with it"));
            }
            if (strikes.holds(now)) {
                held.add(key);
            }
        });
        return new Restraints(held, problems);
    }

    Optional<Instant> nextChange(Instant now) {
        return Stream.concat(keys.values().stream(), Stream.of(state))
                .filter(strikes -> strikes.isFight() && !strikes.isOver(now))
                .map(strikes -> strikes.nextChange(now))
                .min(Comparator.naturalOrder());
    }
}
