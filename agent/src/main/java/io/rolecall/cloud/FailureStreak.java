package io.rolecall.cloud;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/**
 * The failures of one source since it last answered, and which of them to report. The reported reason is stored on the
 * Node, so every change of it is a write. An outage that words each failure differently must not cause one each time.
 */
public final class FailureStreak {
    /** A different kind of trouble replaces the reported one once it has come this many times in a row. */
    private static final int LASTING = 5;

    /** Another wording of the same kind of trouble does so once it has come this many times in a row, which takes minutes. */
    private static final int SETTLED = 15;

    /** How long a last good answer may go unconfirmed before that counts as a problem. */
    private static final Duration STALE = Duration.ofMinutes(5);

    private final Instant since;
    private String lastReason = "";
    private int sameReasons;
    private final Set<String> troublesSeen = new HashSet<>();
    private CloudException reported;
    private String lastTrouble = "";
    private int repeats;
    private int count;

    public FailureStreak(CloudException first, Instant since) {
        this.since = since;
        this.reported = first;
    }

    public void add(CloudException failure) {
        String trouble = trouble(failure);
        count++;
        repeats = trouble.equals(lastTrouble) ? repeats + 1 : 1;
        lastTrouble = trouble;
        sameReasons = failure.reason().equals(lastReason) ? sameReasons + 1 : 1;
        lastReason = failure.reason();
        // A new refusal tells the operator what to put right, so it is reported at once.
        boolean newRefusal = troublesSeen.add(trouble) && failure.kind() == CloudException.Kind.REFUSED;
        if (newRefusal || sameReasons >= SETTLED || (repeats >= LASTING && !trouble.equals(trouble(reported)))) {
            reported = failure;
        }
    }

    /** Equal for failures that call for the same remedy. */
    private static String trouble(CloudException failure) {
        return switch (failure.kind()) {
            case FAILED, THROTTLED -> "outage";
            case TIMED_OUT, TOO_EARLY -> failure.kind().name();
            case REFUSED -> failure.reason();
        };
    }

    public CloudException reported() {
        return reported;
    }

    /** Whether it is a problem that the last good answer is still in use. A short outage is not, or every node would write. */
    public boolean isWorthReporting(Instant now) {
        return reported.kind() == CloudException.Kind.REFUSED || since.isBefore(now.minus(STALE));
    }

    /** The problem that an earlier answer, which {@code answer} names, is still in use. */
    public Problem asStaleAnswer(String answer) {
        return new Problem(Subject.Part.CLOUD, answer + " is in use, since " + reported.reason());
    }

    public int count() {
        return count;
    }
}
