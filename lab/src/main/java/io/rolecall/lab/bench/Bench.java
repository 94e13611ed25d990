package io.rolecall.lab.bench;

import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Release;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Picks the benchmarks to run. */
public final class Bench {
    private static final List<String> SINGLE_AGENT = List.of("start", "stop", "drift", "scale", "rest", "size");

    private Bench() {}

    public static void main(String[] arguments) {
        List<String> names = Arrays.stream(arguments)
                .filter(argument -> !argument.matches("\\d+"))
                .toList();
        List<Integer> numbers = Arrays.stream(arguments)
                .filter(argument -> argument.matches("\\d+"))
                .map(Integer::valueOf)
                .toList();
        for (String name : names.isEmpty() ? SINGLE_AGENT : names) {
            System.out.println("\n## " + name + "\n");
            switch (name) {
                case "start" -> onCluster(release -> new StartBench(release, first(numbers, 11)).run());
                case "drift" -> onCluster(DriftBench::run);
                case "scale" -> onCluster(release -> ScaleBench.run(release.cluster()));
                case "stop" -> onCluster(StopBench::run);
                case "rest" -> onCluster(release -> RestBench.run(release, Duration.ofMinutes(first(numbers, 20))));
                case "soak" -> onCluster(release -> SoakBench.run(release, first(numbers, 60)));
                case "fleet" ->
                    (numbers.isEmpty() ? List.of(50, 500) : numbers)
                            .forEach(size -> onCluster(release -> new FleetBench(release, size).run()));
                case "preview" -> PreviewBench.run(numbers.isEmpty() ? List.of(500, 5000) : numbers);
                case "controller-latency" ->
                    ControllerRig.use(rig -> new ControllerLatencyBench(rig).run(first(numbers, 1000)));
                case "controller-refused" ->
                    ControllerRig.use(rig -> new ControllerRefusedBench(rig).run(first(numbers, 1000)));
                case "controller-scale-set" ->
                    ControllerRig.use(rig -> new ControllerScaleSetBench(rig).run(first(numbers, 50)));
                case "controller-launch" -> ControllerLaunchBench.runForEachProgram(first(numbers, 5000));
                case "controller-rest" ->
                    ControllerRig.use(rig -> new ControllerRestBench(rig).run(first(numbers, 5000)));
                case "mistake" -> SafetyBench.mistake(first(numbers, 5000));
                case "pause" -> SafetyBench.pause(first(numbers, 5000));
                case "neighbour" -> NeighbourBench.run();
                case "size" -> SizeBench.run();
                default -> {
                    System.err.println("There is no benchmark named " + name + "; see the top of scripts/bench.");
                    System.exit(2);
                }
            }
        }
        System.exit(0);
    }

    private static int first(List<Integer> numbers, int otherwise) {
        return numbers.isEmpty() ? otherwise : numbers.getFirst();
    }

    private static void onCluster(Consumer<Release> benchmark) {
        try (ControlPlane cluster = new ControlPlane()) {
            benchmark.accept(Release.standard(cluster));
        }
    }
}
