package io.rolecall.core.facts;

import java.time.Instant;

/**
 * How up to date the answers about one machine are.
 *
 * @param readAt when the oldest of them was asked for, on the steady clock
 * @param failing whether a later read has failed, so that an earlier answer is in use
 */
public record Freshness(Instant readAt, boolean failing) {
    /** For facts that hold no answer of a cloud, and so cannot go stale. */
    public static final Freshness TIMELESS = new Freshness(Instant.MAX, false);
}
