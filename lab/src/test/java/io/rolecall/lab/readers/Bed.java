package io.rolecall.lab.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.cloud.batch.FleetReader;
import io.rolecall.cloud.local.Collector;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Verify;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One machine's real reader and collector, on a fake cloud and a clock that the test moves. */
final class Bed implements AutoCloseable {
    final Map<String, String> environment;
    Instant now = Instant.now();

    /** How far the wall clock is behind {@link #now}. */
    Duration wallClockError = Duration.ZERO;

    /** These matter only where they decide which tags may be fetched. */
    RuleSet rules = RulesFile.builtIn().rules();

    private final String settings;
    private Clouds clouds;
    private Collector collector;

    Bed(FakeCloud cloud, String settings) {
        this.environment = Sandbox.environment(cloud);
        this.settings = settings;
    }

    Bed env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    private Clouds clouds() {
        if (clouds == null) {
            clouds = new Clouds(
                    settings(settings),
                    Environment.of(environment),
                    new Clocks(() -> now.minus(wallClockError), () -> now));
        }
        return clouds;
    }

    /** Keeps these Nodes' facts fresh for this long, at the controller's pace, and gives the time of each call. */
    List<Instant> refreshFleet(Duration duration, NodeState... nodes) {
        BatchReader reader = clouds().openBatchReader();
        Duration refresh = Duration.ofMinutes(2);
        FleetCollector fleet = new FleetCollector(
                new FleetCollector.Settings(
                        rules, new Verifier(Verify.DEFAULT, Optional.empty()), refresh, clouds()::cloudOf),
                reader::scope,
                clouds().clocks(),
                new Random(1));
        Stream.of(nodes).forEach(node -> fleet.observe("uid", node, FleetCollector.Lane.ROUTINE));
        List<Instant> calls = new ArrayList<>();
        for (Instant end = now.plus(duration); now.isBefore(end); now = now.plusMillis(100)) {
            FleetCollector.Call call =
                    fleet.nextCall(FleetCollector.Lane.ROUTINE).orElse(null);
            if (call != null) {
                calls.add(now);
                fleet.finish(call, reader.tryRead(call.queries()), reader.restAfter(call.queries(), refresh));
            }
        }
        return calls;
    }

    /** Reads every source of these Nodes' machines from the API, as a command does. */
    Map<String, Facts> readFleet(NodeState... nodes) {

        List<Query> queries = Stream.of(nodes)
                .map(node -> Query.of(
                        node,
                        clouds().cloudOf(node),
                        rules,
                        TagsRead.of(rules).andGroup(),
                        _ -> EnumSet.allOf(Source.class)))
                .toList();
        Map<String, Lookup> lookups = FleetReader.read(clouds().openBatchReader(), queries, _ -> {});
        return queries.stream()
                .collect(toMap(
                        Query::nodeName,
                        query -> Instance.only(lookups.get(query.nodeName()).instances(query))
                                .facts()));
    }

    static NodeState node(String name, String providerId) {
        return NodeState.of(name, providerId, Instant.EPOCH, new TreeMap<>(), Ledger.EMPTY);
    }

    static NodeState gatedNode(String name, String providerId) {
        return NodeState.of(
                name,
                providerId,
                Instant.EPOCH,
                new TreeMap<>(Map.of(new Key.Taint(Gate.DEFAULT.taint(), Effect.NO_SCHEDULE), "")),
                Ledger.EMPTY);
    }

    /** All that rules can see of the facts, which leaves out where each came from. */
    static List<Object> visible(Facts facts) {
        return List.of(
                facts.cloud(),
                facts.machine().known().orElseThrow().fields(),
                facts.warming().known().orElseThrow(),
                facts.tags().known().orElseThrow(),
                facts.group().known().orElseThrow(),
                facts.groupTags().known().orElseThrow());
    }

    Collector collector() {
        if (collector == null) {
            Cloud cloud = clouds().detect("").orElseThrow();
            collector = clouds().open(cloud, TagSelection.allFor(rules, cloud));
        }
        return collector;
    }

    static CloudSettings settings(String yaml) {
        return RulesFile.parse("rules", ("version: 1\nrules: []\n" + yaml).getBytes(UTF_8))
                .cloud();
    }

    /** Reads every source now. */
    Facts read() {
        collector().expedite();
        return readDue();
    }

    Facts readDue() {
        collector().readDue(_ -> EnumSet.allOf(Source.class));
        return collector().facts();
    }

    /** Lets this much time pass, with each read made when the schedule has it. */
    Facts run(Duration duration) {
        Instant end = now.plus(duration);
        readDue();
        while (now.isBefore(end)) {
            now = Collections.min(List.of(
                    end, collector().nextDue(EnumSet.allOf(Source.class)).orElseThrow()));
            readDue();
        }
        return collector().facts();
    }

    static Map<String, String> tags(Facts facts) {
        assertThat(facts.tags()).isInstanceOf(Reading.Known.class);
        assertThat(facts.groupTags()).isInstanceOf(Reading.Known.class);
        return new HashMap<>(facts.certainTags().known().orElseThrow().byName());
    }

    static String reason(Reading<?> reading) {
        assertThat(reading).isInstanceOf(Reading.Unknown.class);
        return ((Reading.Unknown<?>) reading).reason();
    }

    @Override
    public void close() {
        Optional.ofNullable(clouds).ifPresent(Clouds::close);
    }
}
