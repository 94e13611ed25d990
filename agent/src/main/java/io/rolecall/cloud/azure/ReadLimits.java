package io.rolecall.cloud.azure;

import io.rolecall.cloud.CloudException;
import io.rolecall.core.facts.Tags;
import io.rolecall.time.Durations;
import io.rolecall.time.TokenBucket;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Keeps the controller's reads of one scale set, or of one resource group's VMs, to about half of what Azure allows. The limits are
 * the resource's own, so using them up would throttle the autoscaler and the cloud controller too. Safe for use by several threads.
 */
final class ReadLimits {
    /** Azure allows 36 reads of a scale set at once and then 12 a minute. For its list of instances it is 30 and 10. */
    private static final Duration BETWEEN_READS_OF_A_SET = Duration.ofSeconds(10);

    private static final int SET_BURST = 15;

    /** The lists of plain VMs share one far higher limit, of 900 and 300 for a subscription and region. */
    private static final Duration BETWEEN_PAGES_OF_A_GROUP = Duration.ofSeconds(1);

    private static final int GROUP_BURST = 100;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);

    /** A request about a scale set or a resource group as a whole. */
    interface Read<T> {
        T get() throws CloudException;
    }

    private final InstantSource clock;
    private final TokenBucket pages;
    private final Recent<Optional<JsonNode>> scaleSet = new Recent<>();
    private final Map<String, Recent<Tags>> tags = new ConcurrentHashMap<>();
    private volatile Instant lastUsed;

    /** The clock must be the steady one. */
    ReadLimits(boolean isScaleSet, InstantSource clock) {
        this.clock = clock;
        pages = isScaleSet
                ? new TokenBucket(SET_BURST, BETWEEN_READS_OF_A_SET, LONGEST_WAIT)
                : new TokenBucket(GROUP_BURST, BETWEEN_PAGES_OF_A_GROUP, LONGEST_WAIT);
        lastUsed = clock.instant();
    }

    Optional<JsonNode> scaleSet(Read<Optional<JsonNode>> read) throws CloudException {
        return scaleSet.get(read);
    }

    Tags tagsOf(String resourceId, Read<Tags> read) throws CloudException {
        return tags.computeIfAbsent(resourceId, _ -> new Recent<>()).get(read);
    }

    synchronized void countPage() {
        lastUsed = clock.instant();
        pages.spend(1, lastUsed);
    }

    /** How long the next list should wait. */
    synchronized Duration untilNextList() {
        return Durations.max(Duration.ZERO, Duration.between(clock.instant(), pages.availableAt()));
    }

    /** Whether it has nothing left worth remembering. */
    boolean isSpent() {
        return lastUsed.plus(LONGEST_WAIT).isBefore(clock.instant());
    }

    /** An answer that is used again for some seconds, so that machines which join one by one share it. */
    private final class Recent<T> {
        private final TokenBucket reads = new TokenBucket(SET_BURST, BETWEEN_READS_OF_A_SET, BETWEEN_READS_OF_A_SET);
        private @Nullable T answer;
        private @Nullable CloudException failure;
        private Instant staleAt = Instant.MIN;

        synchronized T get(Read<T> read) throws CloudException {
            Instant now = clock.instant();
            lastUsed = now;
            if (answer != null && now.isBefore(staleAt)) {
                return answer;
            }
            // A read that fails may count towards the limit too.
            if (failure != null && !reads.isAvailable(now)) {
                throw failure;
            }
            reads.spend(1, now);
            try {
                T fresh = read.get();
                answer = fresh;
                failure = null;
                staleAt = now.plus(BETWEEN_READS_OF_A_SET);
                return fresh;
            } catch (CloudException e) {
                failure = e;
                throw e;
            }
        }
    }
}
