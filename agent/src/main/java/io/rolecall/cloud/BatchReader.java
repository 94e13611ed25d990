package io.rolecall.cloud;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Reads the facts of many machines from a cloud's API, away from those machines. They are the facts that an agent would
 * read on each. A call tries once and does not wait. Safe for use by several threads.
 */
public interface BatchReader {
    /**
     * Queries in one scope, such as a region, can share a request, and tend to fail together.
     *
     * @param batchSize the most queries to give to one call of {@link #read}
     */
    record Scope(String name, int batchSize) {
        /** For the queries that can be answered without any request, such as those with a malformed providerID. */
        public static final Scope NO_REQUEST = new Scope("", Integer.MAX_VALUE);
    }

    /** Makes no request. */
    Scope scope(Query query);

    /**
     * Answers queries of one scope, in their order. A machine that is missing or malformed never fails the others.
     *
     * @throws CloudException if none of them could be answered
     */
    List<Lookup> read(List<Query> batch) throws CloudException;

    /**
     * How long the scope's next refresh should wait, now that this batch has been read, to stay well within the cloud's limits.
     *
     * @param refresh how often each machine is meant to be read
     */
    default Duration restAfter(List<Query> batch, Duration refresh) {
        return Duration.ZERO;
    }

    /** Answers queries of one scope as {@link #read} does, but gives a failure as the answer to each query. */
    default List<Lookup> tryRead(List<Query> batch) {
        CloudException failure;
        try {
            return read(batch);
        } catch (CloudException e) {
            failure = e;
        } catch (RuntimeException e) {
            failure = CloudException.unwrap(e, Route.BATCH, "reading the cloud's API");
        }
        return Collections.nCopies(batch.size(), new Lookup.Failed(failure));
    }
}
