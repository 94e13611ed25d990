package io.rolecall.cloud.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.Route;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.Verify;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pace of the controller's calls, in virtual time. */
class FleetCollectorTest {
    private static final Duration REFRESH = Duration.ofMinutes(2);
    private static final double EC2_REQUESTS_A_SECOND = 20;

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final Map<String, Instant> lastRead = new HashMap<>();
    private Function<Query, Lookup> cloud = FleetCollectorTest::found;
    private final FleetCollector collector = new FleetCollector(
            new FleetCollector.Settings(
                    RulesFile.builtIn().rules(),
                    new Verifier(Verify.DEFAULT, Optional.empty()),
                    REFRESH,
                    _ -> Optional.of(Cloud.AWS)),
            _ -> new BatchReader.Scope("region", 150),
            new Clocks(() -> now, () -> now),
            new Random(1));

    private static Lookup found(Query query) {
        Facts facts = Facts.given(Cloud.AWS, Map.of(), Map.of("node-role", "gpu", "unread", "x"), "a test");
        return new Lookup.Found(
                List.of(new Instance(facts, Set.of(query.nodeName()), "", false, Optional.empty())), Optional.empty());
    }

    private FleetCollector.Known observe(String name, FleetCollector.Lane lane) {
        return collector.observe("uid", NodeState.blank(name, Instant.EPOCH), lane);
    }

    /** Lets time pass, and gives the number of calls. */
    private int run(Duration duration) {
        int calls = 0;
        for (Instant end = now.plus(duration); now.isBefore(end); now = now.plusMillis(100)) {
            for (FleetCollector.Lane lane : FleetCollector.Lane.values()) {
                FleetCollector.Call call = collector.nextCall(lane).orElse(null);
                if (call != null) {
                    calls++;
                    call.queries().forEach(query -> lastRead.put(query.nodeName(), now));
                    collector.finish(call, call.queries().stream().map(cloud).toList(), Duration.ZERO);
                }
            }
        }
        return calls;
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1000, 5000})
    void nodesThatArriveOneByOneComeToShareTheirRefreshes(int size) {
        for (int i = 0; i < size; i++) {
            observe("n" + i, FleetCollector.Lane.NEW);
            run(Duration.ofMillis(600_000 / size));
        }
        run(REFRESH.multipliedBy(3));

        assertThat(run(REFRESH.multipliedBy(10))).isLessThanOrEqualTo(10 * size / 100);
        assertThat(lastRead.values())
                .hasSize(size)
                .allMatch(time -> time.isAfter(now.minus(REFRESH.multipliedBy(3).dividedBy(2))));
    }

    @Test
    void aWholeFleetThatFailsStaysWithinItsShareOfTheRateLimitAndKeepsItsAnswers() {
        IntStream.range(0, 5000).forEach(i -> observe("n" + i, FleetCollector.Lane.ROUTINE));
        assertThat(run(Duration.ofSeconds(10)))
                .as("a new leader reads them all at once")
                .isEqualTo(34);
        cloud = _ -> new Lookup.Failed(new CloudException(CloudException.Kind.FAILED, Route.BATCH, "an outage"));

        run(Duration.ofMinutes(3));
        assertThat(observe("n1", FleetCollector.Lane.ROUTINE).problems())
                .as("a short outage causes no write")
                .isEmpty();
        assertThat(run(Duration.ofMinutes(10)) / 600.0).isLessThan(0.05 * EC2_REQUESTS_A_SECOND);

        FleetCollector.Known known = observe("n1", FleetCollector.Lane.ROUTINE);
        assertThat(known.binding().facts().tags().known().orElseThrow().byName())
                .containsOnlyKeys("node-role");
        assertThat(known.problems())
                .singleElement()
                .asString()
                .contains("the last good answer is in use, since an outage");
    }

    @Test
    void aRefreshThatIsAskedForDuringACallIsNotLost() {
        observe("n", FleetCollector.Lane.NEW);
        FleetCollector.Call call = collector.nextCall(FleetCollector.Lane.NEW).orElseThrow();

        collector.expedite("n");
        collector.finish(call, List.of(found(call.queries().getFirst())), Duration.ZERO);

        assertThat(run(Duration.ofSeconds(10))).isEqualTo(1);
    }

    @Test
    void retryAfterHoldsForNewNodesToo() {
        cloud = _ -> new Lookup.Failed(
                new CloudException(CloudException.Kind.THROTTLED, Route.BATCH, "slow down", Duration.ofSeconds(30)));
        observe("first", FleetCollector.Lane.NEW);
        run(Duration.ofSeconds(1));
        observe("second", FleetCollector.Lane.NEW);

        assertThat(run(Duration.ofSeconds(29))).isZero();
        cloud = FleetCollectorTest::found;
        run(Duration.ofSeconds(5));
        assertThat(collector.unboundNodes()).isZero();
        assertThat(lastRead).containsOnlyKeys("first", "second");
    }
}
