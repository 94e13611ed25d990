package io.rolecall.cloud;

import io.rolecall.cloud.local.Collector;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import java.util.Optional;
import java.util.Set;

/**
 * One cloud's answers about this machine, a method for each {@link Source}. A method tries once and does not wait:
 * the {@link Collector} decides when to call again. It calls from one thread, and calls the other methods only once {@link #machine}
 * has succeeded.
 */
public interface CloudReader {

    Answer<Machine> machine() throws CloudException;

    Answer<Boolean> warming() throws CloudException;

    Answer<Tags> tags(Machine machine) throws CloudException;

    Answer<Optional<String>> group(Machine machine, Reading<Tags> tags) throws CloudException;

    Answer<Tags> groupTags(Machine machine, Reading<Optional<String>> group) throws CloudException;

    /** The sources, besides the metadata, to try before this one. */
    default Set<Source> prerequisites(Source source) {
        return Set.of();
    }

    /** Ends a round of reads that were made together. Within a round, one reply may serve several sources. */
    default void endRound() {}
}
