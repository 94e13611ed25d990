package io.rolecall.lab.bench;

import static java.util.Objects.requireNonNull;

import io.rolecall.json.Json;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times how long a label takes to become visible to another client of the apiserver. */
final class LabelWatch implements AutoCloseable {
    private record Seen(long nanos, String event) {}

    private final BlockingQueue<Seen> events = new LinkedBlockingQueue<>();
    private final Stream<String> lines;

    LabelWatch(LabNode node) {
        String query = Kube.NODES + "?fieldSelector=metadata.name%3D" + node.name();
        lines = node.kube()
                .watch(query + "&watch=true&resourceVersion="
                        + node.kube().get(query).at("/metadata/resourceVersion").asString());
        Thread.ofPlatform().daemon().start(() -> {
            try {
                lines.forEach(line -> events.add(new Seen(System.nanoTime(), line)));
            } catch (UncheckedIOException e) {
                events.add(new Seen(System.nanoTime(), "closed"));
            }
        });
    }

    /** Milliseconds from {@code start}, a reading of the nano clock, to the next event that has or lacks the label. */
    double until(String label, boolean present, long start) {
        while (true) {
            Seen seen = requireNonNull(Unchecked.get(() -> events.poll(1, TimeUnit.MINUTES)), "no event in a minute");
            if (Json.parseObject(seen.event())
                            .orElseThrow()
                            .at("/object/metadata/labels")
                            .has(label)
                    == present) {
                return (seen.nanos() - start) / 1e6;
            }
        }
    }

    @Override
    public void close() {
        lines.close();
    }
}
