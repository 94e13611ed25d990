package io.rolecall.cluster;

import static io.rolecall.cluster.Workloads.text;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Event;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Why an installation's pods are missing or not ready.
 *
 * @param whyMissing what is known of why a pod has not been created
 */
public record PodTrouble(boolean isController, List<String> readyNodes, List<Unready> unready, String whyMissing) {
    private static final int MAX_MESSAGE = 500;

    /** A pod that is missing or not ready. {@code why} is a clause about it. */
    public record Unready(String node, boolean runs, String why) {}

    /**
     * Puts the evidence together.
     *
     * @param logs the end of the log of some of the pods, by their names
     * @param creationFailures the Events about pods that could not be created. Kubernetes keeps those for an hour.
     */
    public static PodTrouble of(
            Installation installation, List<RolecallPod> pods, Map<String, String> logs, List<Event> creationFailures) {
        List<String> ready = new ArrayList<>();
        List<Unready> unready = new ArrayList<>();
        for (RolecallPod pod : pods) {
            switch (pod.state()) {
                case READY -> ready.add(pod.node());
                case UNREADY ->
                    unready.add(new Unready(
                            pod.node(),
                            true,
                            "its pod is not ready"
                                    + lastWarning(logs.getOrDefault(pod.name(), ""))
                                            .map(text -> ": " + text)
                                            .orElse("; the pod's log says why")));
                case DOWN, UNREPORTED ->
                    unready.add(new Unready(
                            pod.node(),
                            false,
                            "its pod does not run: "
                                    + (pod.reason().isEmpty() ? "no kubelet has reported on it" : pod.reason())));
            }
        }
        String whyMissing = creationFailures.stream()
                .filter(event -> text(event.getInvolvedObject().getName()).contains("rolecall"))
                .max(Comparator.comparing(event -> text(event.getLastTimestamp())))
                .map(event -> "it has no pod: " + Text.abbreviate(text(event.getMessage()), MAX_MESSAGE))
                .orElse("it has no pod; kubectl -n " + installation.namespace() + " describe "
                        + (installation.isController() ? "replicasets" : "daemonset") + " says why");
        return new PodTrouble(installation.isController(), ready, unready, whyMissing);
    }

    /** The last warning or error in a log, which may be in either of Rolecall's formats. */
    private static Optional<String> lastWarning(String log) {
        return log.lines()
                .map(line -> Json.parseObject(line)
                        .map(json -> "- " + Json.text(json, "level") + " " + Json.text(json, "message"))
                        .orElse(line))
                .map(line -> line.split(" ", 3))
                .filter(parts -> parts.length == 3 && List.of("WARN", "ERROR").contains(parts[1]))
                .map(parts -> Text.abbreviate(parts[2], MAX_MESSAGE))
                .reduce((_, last) -> last);
    }

    /** Gives, for a node's name, what is wrong with the pod that serves it. A controller needs only one of its pods. */
    public Function<String, Optional<Unready>> byNode() {
        if (isController) {
            Unready first = unready.isEmpty() ? new Unready("", false, whyMissing) : unready.getFirst();
            return _ -> readyNodes.isEmpty() ? Optional.of(first) : Optional.empty();
        }
        Set<String> fine = Set.copyOf(readyNodes);
        Map<String, Unready> troubled = unready.stream().collect(toMap(Unready::node, pod -> pod, (first, _) -> first));
        return node -> fine.contains(node)
                ? Optional.empty()
                : Optional.of(troubled.getOrDefault(node, new Unready(node, false, whyMissing)));
    }
}
