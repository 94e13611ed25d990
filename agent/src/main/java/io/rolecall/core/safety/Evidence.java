package io.rolecall.core.safety;

import java.util.Optional;

/**
 * What a running process has seen of a wait, which the Node itself cannot tell.
 *
 * @param waitIsOver whether the Node has carried its present record for a whole wait
 * @param census present if it has been taken just now
 */
public record Evidence(boolean waitIsOver, Tags tags, Optional<Census> census) {
    /** How up to date the facts are on which the plan rests. */
    public enum Tags {
        /** The latest read failed, so an earlier answer is in use. */
        UNREADABLE,
        READ_BEFORE_END_OF_WAIT,
        READ_AFTER_END_OF_WAIT
    }

    public Evidence with(Census taken) {
        return new Evidence(waitIsOver, tags, Optional.of(taken));
    }
}
