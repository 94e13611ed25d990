package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.ownership.LedgerSpace;
import io.rolecall.core.ownership.Ownership;
import io.rolecall.core.rules.RuleSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares what the rules want with a Node and its ledger, key by key. */
final class Diff {

    private final RuleSet rules;
    private final NodeState node;
    private final Ownership ownership;
    private final Set<Key> frozenKeys;
    private final Pruning pruning;
    private final OpenClaims openClaims;
    private final Set<Key> contested = new HashSet<>();
    private final LedgerSpace space;

    /** Whether some key was left unset for want of room to record it. */
    boolean outOfRoom;

    final List<RuleResult> ruleResults;
    final Wanted wanted;

    /** This installation's entries, as they are once the changes are made. */
    final NavigableMap<Key, Ledger.Entry> entries;

    final List<Change> changes = new ArrayList<>();

    /** Changes that a rule asks for and that cannot be made now. */
    final List<Change> withheld = new ArrayList<>();

    /** Withheld changes that never keep a node out of service: releases, and annotations for which there is no room. */
    final List<Change> withheldHarmlessly = new ArrayList<>();

    /** The entries that no rule asks for, and whose release the permit forbids. */
    final NavigableMap<Key, Ledger.Entry> unreleased = new TreeMap<>();

    final Set<Problem> problems = new LinkedHashSet<>();

    /** {@code node} has the entries of {@link Ownership#own} alone. */
    Diff(RuleSet rules, Facts facts, NodeState node, Ownership ownership, Set<Key> frozenKeys) {
        this.rules = rules;
        this.node = node;
        this.ownership = ownership;
        this.frozenKeys = frozenKeys;
        pruning = new Pruning(rules, node, ownership, Evaluator.evaluate(rules, facts, node));
        problems.addAll(pruning.problems);
        ruleResults = pruning.ruleResults;
        wanted = Wanted.of(ruleResults);
        wanted.overruled().forEach(conflict -> contested.add(conflict.winner().key()));
        openClaims = new OpenClaims(rules, ruleResults);
        entries = new TreeMap<>(node.ledger().entries());
        space = new LedgerSpace(node, ownership.merge(entries));

        wanted.claims().values().forEach(this::apply);
        if (node.ledger().newer()) {
            problems.add(Problem.NEWER_STATE);
            return;
        }
        unreleased.putAll(ownership.outOfReach());
        if (RuleResult.firstBlocking(ruleResults).isEmpty()) {
            node.ledger().entries().forEach(this::releaseIfUnwanted);
            node.ledger().owned().forEach(this::reportIfEntryIsLost);
        }
        unreleased.forEach((key, entry) -> problems.add(PlanProblems.unreleased(key, entry)));
    }

    private void apply(Claim claim) {
        Key key = claim.key();
        Ledger.Entry theirs = ownership.others().get(key);
        Ledger.Entry entry = entries.get(key);
        String current = node.get(key);
        if (theirs != null) {
            applyToOtherInstallationsKey(theirs, claim, current);
        } else if (entry == null || !entry.isInForce(current) || !openClaims.protects(entry, claim)) {
            applyAndRecord(claim, entry, current);
        }
    }

    private void applyAndRecord(Claim claim, Ledger.@Nullable Entry entry, @Nullable String current) {
        Key key = claim.key();
        String target = claim.target(NodeState.original(current, entry));
        Ledger.Entry next =
                new Ledger.Entry(claim.rule(), target, previous(claim, entry, current), rules.installation());
        // When two rules disagree, the winner's value is recorded even if the Node already had it. Otherwise the other
        // rule would set its value whenever an outage left the winner undecided.
        boolean recorded = !Objects.equals(target, next.previous()) || contested.contains(key);
        int growth = (recorded ? next.bytes(key) : 0) - (entry == null ? 0 : entry.bytes(key));
        boolean fits = space.hasRoom(key, growth, current, target);
        outOfRoom |= !fits;
        if (!fits && key instanceof Key.Annotation) {
            problems.add(PlanProblems.noRoomFor(claim));
            withheldHarmlessly.add(new Change(key, current, target, claim.rule(), claim.cause()));
            return;
        }
        if (!fits) {
            problems.add(PlanProblems.LEDGER_FULL);
        }
        if (!Objects.equals(current, target) && !change(claim, target, fits)) {
            return;
        }
        if (fits && (entry == null || !node.ledger().newer())) {
            space.take(key, growth, current, target);
            if (!recorded) {
                entries.remove(key);
            } else if (!next.equals(entry)) {
                entries.put(key, next);
            }
        }
    }

    /** A key that another installation has on record is changed only to the value that this other installation gave it. */
    private void applyToOtherInstallationsKey(Ledger.Entry theirs, Claim claim, @Nullable String current) {
        String target = claim.target(theirs.value());
        if (Objects.equals(current, claim.target(current))) {
            return;
        }
        boolean agreed = Objects.equals(target, theirs.value());
        if (!agreed) {
            problems.add(PlanProblems.ownedByAnother(claim, theirs));
        }
        change(claim, target, agreed);
    }

    /** Makes the change or withholds it, and tells whether it was made. */
    private boolean change(Claim claim, @Nullable String target, boolean possible) {
        boolean made = possible && !frozenKeys.contains(claim.key());
        Change.Purpose purpose = pruning.removes(claim.key()) ? Change.Purpose.PRUNE : Change.Purpose.MEET_RULE;
        (made ? changes : withheld)
                .add(new Change(claim.key(), node.get(claim.key()), target, claim.rule(), claim.cause(), purpose));
        return made;
    }

    /** The value to restore on release. */
    private @Nullable String previous(Claim claim, Ledger.@Nullable Entry entry, @Nullable String current) {
        if (entry == null) {
            boolean anothersValue =
                    claim.kind() == Claim.Kind.PRESENT && !claim.value().equals(current);
            return ownership.hasLostEntry(node, claim.key()) && !anothersValue ? null : current;
        }
        // For an exact value, the one that was first found is restored, whatever others have set since. For a role or a
        // removal, it is the value that someone else set most recently.
        return claim.kind() == Claim.Kind.EXACT ? entry.previous() : NodeState.original(current, entry);
    }

    private void releaseIfUnwanted(Key key, Ledger.Entry entry) {
        if (wanted.claims().containsKey(key) || openClaims.keeps(key, entry.rule())) {
            return;
        }
        Change release = new Change(key, entry.value(), entry.previous(), entry.rule(), "", Change.Purpose.RELEASE);
        if (!Ownership.needsRelease(node, key, entry)) {
            entries.remove(key);
        } else if (!Ownership.isListedAddition(node, key, entry)
                && rules.permit()
                        .refusal(key, entry.previous(), node, rules.gate())
                        .isPresent()) {
            unreleased.put(key, entry);
        } else if (frozenKeys.contains(key)) {
            withheldHarmlessly.add(release);
        } else {
            changes.add(release);
            entries.remove(key);
        }
    }

    /** Without its entry there is no telling whether someone else has set the key since, so it is not removed. */
    private void reportIfEntryIsLost(Key key) {
        if (ownership.hasLostEntry(node, key) && !wanted.claims().containsKey(key) && !openClaims.keeps(key, "")) {
            problems.add(PlanProblems.lostEntry(key));
        }
    }
}
