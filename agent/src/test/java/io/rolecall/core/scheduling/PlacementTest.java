package io.rolecall.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final List<String> OPERATORS = List.of("In", "In", "NotIn", "Exists", "DoesNotExist");

    @Test
    void itAgreesWithTryingEveryPodOnEveryNode() {
        Random random = new Random(1);
        int homeless = 0;
        for (int round = 0; round < 300; round++) {
            List<NodeState> nodes = IntStream.range(0, random.nextInt(6))
                    .mapToObj(i -> randomNode("v" + i, random))
                    .toList();
            List<Workload> pods =
                    Stream.generate(() -> randomPod(random)).limit(20).toList();
            Placement placement = new Placement(nodes, pods);
            for (Workload pod : pods) {
                assertThat(placement.hasNodeFor(pod))
                        .as("%s on %s", pod, nodes)
                        .isEqualTo(nodes.stream()
                                .anyMatch(node -> pod.selects(node) && pod.toleratesAll(Workload.barringTaints(node))));
                homeless += placement.hasNodeFor(pod) ? 0 : 1;
            }
        }
        assertThat(homeless).as("both answers occur").isBetween(1000, 5500);
    }

    @Test
    void tenTimesTheFleetTakesTenTimesTheComparisons() {
        assertThat(comparisons(2000)).isLessThanOrEqualTo(10 * comparisons(200));
    }

    /** Every pod is stranded, which is the most work, and no two have the same demands. */
    private static long comparisons(int size) {
        List<NodeState> nodes = IntStream.range(0, size)
                .mapToObj(i ->
                        node("n" + i, Map.of(new Key.Label("pool"), "a", new Key.Taint("t", Effect.NO_SCHEDULE), "")))
                .toList();
        List<Workload> pods = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            List<Toleration> own = List.of(new Toleration("own" + i, true, "", "", false));
            pods.add(new Workload(
                    "daemon",
                    List.of(),
                    List.of(),
                    List.of(List.of(new Requirement(Optional.empty(), "In", List.of("n" + i))))));
            pods.add(new Workload(
                    "pooled", own, List.of(new Requirement(Optional.of("pool"), "In", List.of("a"))), List.of()));
            pods.add(new Workload("free", own, List.of(), List.of()));
        }
        Placement placement = new Placement(nodes, pods);
        assertThat(pods).noneMatch(placement::hasNodeFor);
        return placement.comparisons();
    }

    private static NodeState node(String name, Map<Key, String> values) {
        return NodeState.of(name, "", Instant.EPOCH, new TreeMap<>(values), Ledger.EMPTY);
    }

    private static NodeState randomNode(String name, Random random) {
        Map<Key, String> values = new HashMap<>();
        random.ints(2, 0, 3).forEach(i -> values.put(new Key.Label("k" + i), "v" + random.nextInt(2)));
        random.ints(random.nextInt(2), 0, 2)
                .forEach(i -> values.put(
                        new Key.Taint("t" + i, List.of(Effect.values()).get(random.nextInt(3))), ""));
        return node(name, values);
    }

    private static Workload randomPod(Random random) {
        return new Workload(
                "pod",
                random.ints(random.nextInt(2), 0, 2)
                        .mapToObj(i -> new Toleration("t" + i, true, "", "", false))
                        .toList(),
                requirements(random),
                Stream.generate(() -> requirements(random))
                        .limit(random.nextInt(3))
                        .toList());
    }

    private static List<Requirement> requirements(Random random) {
        return random.ints(random.nextInt(3), 0, 4)
                .mapToObj(i -> new Requirement(
                        Optional.of("k" + i).filter(_ -> i < 3),
                        OPERATORS.get(random.nextInt(OPERATORS.size())),
                        List.of("v" + random.nextInt(2), "v" + random.nextInt(3))))
                .toList();
    }
}
