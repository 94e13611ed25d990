package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds out, by dry runs, which part of a refused patch admission objects to. */
record RefusalInvestigation(PatchSender sender, NodeDocument node, Plan plan) {
    /**
     * What admission objects to.
     *
     * @param keys the changes to these keys. The rest of the patch may well be accepted.
     * @param listing putting keys that were already on the Node on the owned list
     * @param whole any patch, or this one as a whole though no single part of it
     */
    record Findings(Map<Key, Refusal> keys, Optional<Refusal> listing, Optional<Refusal> whole) {
        static Findings wholePatch(Outcome.Denied denial, boolean empty) {
            return new Findings(Map.of(), Optional.empty(), Optional.of(Refusal.ofWholePatch(denial, empty)));
        }
    }

    /** Empty if the Node changed before the dry runs had shown anything. */
    Optional<Findings> explain(Outcome.Denied denial) throws ApiException {
        Outcome ofNothing = sender.dryRun(NodePatch.of(node, List.<Change>of()));
        if (ofNothing instanceof Outcome.Denied denialOfNothing) {
            return Optional.of(Findings.wholePatch(denialOfNothing, true));
        }
        Map<Key, Refusal> found = new TreeMap<>();
        boolean complete = ofNothing instanceof Outcome.Applied && bisect(plan.changes(), found);
        // Even some of the refused keys are progress: the next patch leaves them out, and finds the others.
        if (!found.isEmpty()) {
            return Optional.of(new Findings(found, Optional.empty(), Optional.empty()));
        }
        if (!complete) {
            return Optional.empty();
        }
        return switch (withoutListingExistingKeys(denial)) {
            case Outcome.Applied _ ->
                Optional.of(new Findings(Map.of(), Optional.of(Refusal.ofOwnedList(denial)), Optional.empty()));
            case Outcome.Denied _ -> Optional.of(Findings.wholePatch(denial, false));
            case Outcome.Conflict _, Outcome.Gone _ -> Optional.empty();
        };
    }

    /** Blames the suspects with no dry run, if the plan has other changes that could then go ahead. */
    Findings guess(Outcome.Denied denial, Set<Key> suspects) {
        Map<Key, Refusal> blamed = new TreeMap<>();
        plan.changes().stream()
                .filter(change -> suspects.contains(change.key()))
                .forEach(change -> blamed.put(change.key(), Refusal.ofChange(change, denial)));
        return blamed.isEmpty() || blamed.size() == plan.changes().size()
                ? Findings.wholePatch(denial, false)
                : new Findings(blamed, Optional.empty(), Optional.empty());
    }

    /** Halves a refused set of changes until single ones are left. It tells whether every dry run gave a verdict. */
    private boolean bisect(List<Change> changes, Map<Key, Refusal> found) throws ApiException {
        if (changes.isEmpty()) {
            return true;
        }
        int half = changes.size() / 2;
        return switch (sender.dryRun(NodePatch.of(node, changes))) {
            case Outcome.Applied applied -> {
                // The policy refuses to put a key on the owned list if a webhook has stripped that key from the patch.
                changes.stream()
                        .filter(change ->
                                change.after() != null && applied.node().state().get(change.key()) == null)
                        .forEach(change -> found.put(change.key(), Refusal.ofStripped(change)));
                yield true;
            }
            case Outcome.Denied denial
            when changes.size() == 1 -> {
                found.put(changes.getFirst().key(), Refusal.ofChange(changes.getFirst(), denial));
                yield true;
            }
            case Outcome.Denied _ ->
                bisect(changes.subList(0, half), found) && bisect(changes.subList(half, changes.size()), found);
            case Outcome.Conflict _, Outcome.Gone _ -> false;
        };
    }

    /** What admission says of the patch if no key that was already on the Node joins the owned list. */
    private Outcome withoutListingExistingKeys(Outcome.Denied asItWas) throws ApiException {
        NodeState before = node.state();
        NavigableSet<Key> owned = new TreeSet<>(plan.ledger().owned());
        if (!owned.removeIf(
                key -> before.get(key) != null && !before.ledger().owned().contains(key))) {
            return asItWas;
        }
        Optional<NodePatch> rest =
                NodePatch.of(node, plan.withLedger(plan.ledger().withOwned(owned)));
        return rest.isEmpty() ? new Outcome.Applied(node) : sender.dryRun(rest.get());
    }
}
