package io.rolecall.lab.bench;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.local.Collector;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A fleet of the agent's real {@link Collector} and {@link ReadPolicy}, in virtual time, against a rate-limited API. */
public final class Simulation {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Set<Source> NEEDS = EnumSet.of(Source.METADATA, Source.TAGS, Source.GROUP_TAGS);

    /**
     * A token bucket, and what one node takes from it.
     *
     * @param groupCalls the calls that one read of the group's tags makes
     * @param sendsRetryAfter whether a throttled call is told when a token will be free
     */
    public record Api(int burst, double perSecond, int groupCalls, boolean sendsRetryAfter) {
        public static final Api EC2 = new Api(100, 20, 0, false);
        public static final Api RESOURCE_MANAGER = new Api(250, 25, 0, true);

        /** Compute's limit on one scale set, which may or may not apply to the Tags API. */
        public static final Api ONE_SCALE_SET = new Api(36, 12 / 60.0, 0, true);

        public Api withGroupCalls(int calls) {
            return new Api(burst, perSecond, calls, sendsRetryAfter);
        }
    }

    /** Requests a second, on average and in the busiest minute. */
    public record Load(double mean, double peakMinute) {}

    private record Wake(Instant at, Collector collector) {}

    private final Api api;
    private final Queue<Wake> queue = new PriorityQueue<>(Comparator.comparing(Wake::at));
    private final Random random = new Random(1);
    private final List<Instant> calls = new ArrayList<>();
    private final Set<Collector> answered = new HashSet<>();
    private Instant now = START;
    private Instant lastAnswered = START;
    private Instant refilled = START;
    private Instant refusedUntil = START;
    private double tokens;

    private Simulation(Api api, int nodes, Duration spread, Duration age, Duration refresh) {
        this.api = api;
        tokens = api.burst();
        CloudSettings defaults = CloudSettings.DEFAULT;
        // IMDS costs the account nothing, and reading it once a minute would be nearly all of the simulation's work.
        CloudSettings settings = new CloudSettings(defaults.cloud(), defaults.options(), Duration.ofDays(1), refresh);
        for (int i = 0; i < nodes; i++) {
            Instant start = START.plusMillis((long) (spread.toMillis() * random.nextDouble()));
            queue.add(new Wake(
                    start,
                    new Collector(
                            Cloud.AWS,
                            new Reader(start.minus(age)),
                            settings,
                            new ReadPolicy(random),
                            new Clocks(() -> now, () -> now))));
        }
    }

    /** The load from nodes that came up over an hour, during the four hours that begin an hour later. */
    public static Load atRest(Api api, int nodes, Duration refresh) {
        Simulation simulation = new Simulation(api, nodes, Duration.ofHours(1), Duration.ofDays(1), refresh);
        Instant from = START.plus(Duration.ofHours(2));
        Duration window = Duration.ofHours(4);
        simulation.runUntil(() -> !simulation.now.isBefore(from.plus(window)));
        Map<Long, Long> perMinute = simulation.calls.stream()
                .filter(from::isBefore)
                .collect(Collectors.groupingBy(call -> call.getEpochSecond() / 60, Collectors.counting()));
        return new Load(
                perMinute.values().stream().mapToLong(Long::longValue).sum() / (double) window.toSeconds(),
                Collections.max(perMinute.values()) / 60.0);
    }

    /** How long it takes the last of the nodes, all launched in the same instant, to have its tags; a day at most. */
    public static Duration launch(Api api, int nodes) {
        Simulation simulation =
                new Simulation(api, nodes, Duration.ZERO, Duration.ZERO, CloudSettings.DEFAULT.apiRefresh());
        Duration limit = Duration.ofDays(1);
        simulation.runUntil(() -> simulation.answered.size() == nodes || simulation.now.isAfter(START.plus(limit)));
        return simulation.answered.size() == nodes ? Duration.between(START, simulation.lastAnswered) : limit;
    }

    /**
     * Nodes that are launched at once and stay gated, since a role that they need is refused at first. A refused read
     * makes two calls, one for each action that would do.
     *
     * @return how long after the refusal's end the last of them has its tags; an hour at most
     */
    public static Duration afterRefusal(Api api, int nodes, Duration refusal) {
        Simulation simulation =
                new Simulation(api, nodes, Duration.ZERO, Duration.ZERO, CloudSettings.DEFAULT.apiRefresh());
        simulation.refusedUntil = START.plus(refusal);
        Duration limit = Duration.ofHours(1);
        simulation.runUntil(() ->
                simulation.answered.size() == nodes || simulation.now.isAfter(simulation.refusedUntil.plus(limit)));
        return simulation.answered.size() == nodes
                ? Duration.between(simulation.refusedUntil, simulation.lastAnswered)
                : limit;
    }

    private void runUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            Wake wake = queue.remove();
            now = wake.at();
            Collector collector = wake.collector();
            collector.setGated(!answered.contains(collector));
            collector.readDue(_ -> NEEDS);
            if (NEEDS.stream()
                            .allMatch(source ->
                                    collector.facts().reading(source).known().isPresent())
                    && answered.add(collector)) {
                lastAnswered = now;
            }
            queue.add(new Wake(collector.nextDue(NEEDS).orElseThrow(), collector));
        }
    }

    private void call() throws CloudException {
        calls.add(now);
        tokens = Math.min(
                api.burst(),
                tokens + api.perSecond() * Duration.between(refilled, now).toMillis() / 1e3);
        refilled = now;
        if (tokens < 1) {
            Duration retryAfter =
                    Duration.ofSeconds(api.sendsRetryAfter() ? (long) Math.ceil((1 - tokens) / api.perSecond()) : 0);
            throw new CloudException(CloudException.Kind.THROTTLED, Route.API, "throttled", retryAfter);
        }
        tokens--;
    }

    private final class Reader implements CloudReader {
        private final Instant launched;

        Reader(Instant launched) {
            this.launched = launched;
        }

        @Override
        public Answer<Machine> machine() {
            return new Answer<>(new Machine(Map.of(), "", Optional.of(launched)), "", Route.METADATA);
        }

        @Override
        public Answer<Boolean> warming() {
            return new Answer<>(false, "", Route.METADATA);
        }

        @Override
        public Answer<Tags> tags(Machine machine) throws CloudException {
            if (now.isBefore(refusedUntil)) {
                call();
                call();
                throw new CloudException(CloudException.Kind.REFUSED, Route.API, "refused");
            }
            return afterCalls(1);
        }

        @Override
        public Answer<Optional<String>> group(Machine machine, Reading<Tags> tags) {
            return new Answer<>(Optional.empty(), "", Route.METADATA);
        }

        @Override
        public Answer<Tags> groupTags(Machine machine, Reading<Optional<String>> group) throws CloudException {
            return afterCalls(api.groupCalls());
        }

        private Answer<Tags> afterCalls(int count) throws CloudException {
            for (int i = 0; i < count; i++) {
                call();
            }
            return new Answer<>(Tags.of(Cloud.AWS, Map.of()), "", Route.API);
        }
    }
}
