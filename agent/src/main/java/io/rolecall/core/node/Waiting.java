package io.rolecall.core.node;

import io.rolecall.core.Digests;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The record, on a Node, of a plan that one installation has put off.
 *
 * @param since when the plan was first recorded
 * @param changes the plan's changes, as far as the record has room for them
 * @param unlisted how many more it has
 * @param unlistedDigest stands for those, so that a plan that differs only there is still another plan
 * @param identity empty in a record that a version with no change ids wrote
 */
public record Waiting(
        Stage stage,
        Instant since,
        List<Change> changes,
        int unlisted,
        String unlistedDigest,
        Optional<Identity> identity) {
    /** The label by which the Nodes that {@code safety} has stopped are found and counted. */
    public static final Key.Label LABEL = new Key.Label("rolecall.io/waiting");

    /** The record shares the 256 KiB of a Node's annotations with the rest of the ledger. */
    private static final int MAX_LISTED_BYTES = 20 * 1024;

    /** What a plan is waiting for. */
    public sealed interface Stage {}

    /** The plan waits for the end of {@code safety.wait}. That time is only shown, and an earlier version's record lacks it. */
    public record Timed(Optional<Instant> until) implements Stage {}

    /** The plan waits for an approval. The reason is a clause for people. */
    public record Held(String reason) implements Stage {}

    /**
     * What tells one plan from another. A record stands for as long as either part stays the same.
     *
     * @param changeId the name by which people approve the plan, on every Node that has the like of it
     * @param revocation a digest of the part of the plan that the Node's kubelet cannot alter, or of the whole if that part disrupts nothing
     */
    public record Identity(String changeId, String revocation) {
        public boolean matches(Identity other) {
            return changeId.equals(other.changeId) || revocation.equals(other.revocation);
        }
    }

    public Waiting {
        changes = List.copyOf(changes);
    }

    public static Waiting of(Stage stage, Instant since, List<Change> plan, Identity identity) {
        ChangeExcerpt excerpt = ChangeExcerpt.of(plan, MAX_LISTED_BYTES);
        return new Waiting(
                stage,
                since.truncatedTo(ChronoUnit.SECONDS),
                excerpt.listed(),
                excerpt.rest().size(),
                excerpt.rest().isEmpty() ? "" : Digests.of(Change.effects(excerpt.rest())),
                Optional.of(identity));
    }

    public Waiting at(Stage next) {
        return new Waiting(next, since, changes, unlisted, unlistedDigest, identity);
    }

    public Waiting identifiedAs(Identity known) {
        return new Waiting(stage, since, changes, unlisted, unlistedDigest, Optional.of(known));
    }

    public boolean isHeld() {
        return stage instanceof Held;
    }

    public Optional<String> changeId() {
        return identity.map(Identity::changeId);
    }

    /** Whether the other record is of the same plan. If one has no identity, they are compared by what they do to the Node. */
    public boolean isSamePlanAs(Waiting other) {
        if (identity.isPresent() && other.identity.isPresent()) {
            return identity.get().matches(other.identity.get());
        }
        return Change.effects(changes).equals(Change.effects(other.changes))
                && unlistedDigest.equals(other.unlistedDigest);
    }

    /** Whether a person who read this record has been told of the change, or has been told that there are more. */
    public boolean mentions(Change change) {
        return unlisted > 0
                || changes.stream()
                        .anyMatch(listed ->
                                listed.key().equals(change.key()) && Objects.equals(listed.after(), change.after()));
    }

    /** The text that approves this plan on this Node. It fits no other plan, nor the same one when it comes up another time. */
    public String approval(String nodeName) {
        return Digests.of(String.join("\n", nodeName, since.toString(), unlistedDigest, Change.effects(changes)));
    }
}
