package io.rolecall.core.node;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Digests;
import io.rolecall.core.Text;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One label or taint going from one value to another. Null stands for an absent key.
 *
 * @param cause why, for people, such as the tags behind it. Code goes by {@code purpose}, and never by this text.
 */
public record Change(
        Key key, @Nullable String before, @Nullable String after, String rule, String cause, Purpose purpose) {

    /** How the cause of a repair begins. */
    public static final String REPAIR_OF_DRIFT = "a repair of drift";

    /** What a change is for. */
    public enum Purpose {
        /** To give the key what a rule asks for. */
        MEET_RULE,
        /** To undo what someone else has done to a key that was already right. */
        REPAIR,
        /** To take back a key that no rule asks for any more. */
        RELEASE,
        /** To remove someone else's key, which a glob matches and no later rule asks for. */
        PRUNE,
        LIFT_GATE
    }

    /** What becomes of the key. */
    public enum Operation {
        REMOVE,
        CHANGE,
        ADD;

        public String id() {
            return Text.lowerAscii(name());
        }
    }

    /** A change that a rule asks for. */
    public Change(Key key, @Nullable String before, @Nullable String after, String rule, String cause) {
        this(key, before, after, rule, cause, Purpose.MEET_RULE);
    }

    public Operation operation() {
        return after == null ? Operation.REMOVE : before == null ? Operation.ADD : Operation.CHANGE;
    }

    /** The value that is set, or the one that is removed. */
    public String value() {
        return after != null ? after : requireNonNullElse(before, "");
    }

    /** Whether it removes a label or a taint, or gives one another value. */
    public boolean isLoss() {
        return before != null && !(key instanceof Key.Annotation);
    }

    /** What the changes do to their keys, as a text that leaves out which rules ask for that, and why. */
    public static String effects(List<Change> changes) {
        return Digests.join(changes.stream()
                .flatMap(change -> Stream.<@Nullable String>of(change.key.listId(), change.before, change.after)));
    }

    public Change because(String otherCause, Purpose otherPurpose) {
        return new Change(key, before, after, rule, otherCause, otherPurpose);
    }

    /** The one change that does what this one and then the later one do. */
    public Change then(Change later) {
        return new Change(key, before, later.after, later.rule, later.cause, later.purpose);
    }

    /** Such as {@code add label team=a}. */
    public String summary() {
        return operation().id() + " " + key.kind().word() + " " + key.with(value());
    }

    /** The summary, with the rule and the cause. */
    public String explained() {
        return summary() + " (rule " + rule + (cause.isEmpty() ? "" : ": " + cause) + ")";
    }

    /** Whether the key goes because no rule asks for it, as opposed to a rule's naming it. */
    public boolean givesUpKey() {
        return purpose == Purpose.RELEASE || purpose == Purpose.PRUNE;
    }
}
