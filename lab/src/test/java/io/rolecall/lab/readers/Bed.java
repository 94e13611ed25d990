package io.rolecall.lab.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Collector;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.support.Clocks;
import io.rolecall.support.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One machine's real reader and collector, on a fake cloud and a clock that the test moves. */
final class Bed implements AutoCloseable {
    final Map<String, String> environment;
    Instant now = Instant.now();

    /** How far the wall clock is behind {@link #now}. */
    Duration wallClockError = Duration.ZERO;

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

    Collector collector() {
        if (collector == null) {
            clouds = new Clouds(
                    settings(settings),
                    Environment.of(environment),
                    new Clocks(() -> now.minus(wallClockError), () -> now));
            collector = clouds.open(clouds.detect("").orElseThrow());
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
