package io.rolecall.fleet;

import static java.util.stream.Collectors.toMap;

import io.rolecall.core.Internal;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations;
import io.rolecall.kube.OwnPods;
import io.rolecall.kube.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Why an installation's pods are missing or not ready.
 *
 * @param ready the nodes that have a pod that is ready
 * @param whyMissing what is known of why a pod has not been created
 */
@Internal
public record PodTrouble(List<String> ready, List<Unready> unready, String whyMissing) {
    /** Each log is a request to a kubelet, and pods mostly fail alike. */
    private static final int MAX_LOGS = 10;

    /** {@code why} is a clause about the pod. */
    @Internal
    public record Unready(String node, boolean runs, String why) {}

    /** {@code nodes} accepts the names of those whose pods' logs are worth reading. */
    public static PodTrouble read(ApiServer cluster, Installations.Installation installation, Predicate<String> nodes)
            throws ApiException {
        OwnPods pods = new OwnPods(cluster, installation);
        List<String> ready = new ArrayList<>();
        List<Unready> unready = new ArrayList<>();
        int logsLeft = MAX_LOGS;
        for (OwnPods.Pod pod : pods.list()) {
            if (pod.progress() == Pods.AgentPod.READY) {
                ready.add(pod.node());
            } else if (pod.progress() != Pods.AgentPod.UNREADY) {
                unready.add(new Unready(
                        pod.node(),
                        false,
                        "its pod does not run: "
                                + (pod.reason().isEmpty() ? "no kubelet has reported on it" : pod.reason())));
            } else {
                Optional<String> warning = Optional.empty();
                if (logsLeft > 0 && (installation.isController() || nodes.test(pod.node()))) {
                    try {
                        warning = pods.lastWarning(pod);
                        logsLeft--;
                    } catch (ApiException e) {
                        // The other logs would probably fail in the same way, and as slowly.
                        logsLeft = 0;
                    }
                }
                unready.add(new Unready(
                        pod.node(),
                        true,
                        "its pod is not ready"
                                + warning.map(text -> ": " + text).orElse("; the pod's log says why")));
            }
        }
        String whyMissing = Forbidden.orEmpty(pods::creationFailure)
                .flatMap(failure -> failure)
                .map(message -> "it has no pod: " + message)
                .orElse("it has no pod; kubectl -n " + installation.namespace() + " describe "
                        + (installation.isController() ? "replicasets" : "daemonset") + " says why");
        return new PodTrouble(ready, unready, whyMissing);
    }

    /** What is wrong with the pod on each node. It gives nothing for a node whose pod is ready. */
    public Function<String, Optional<Unready>> byNode() {
        Set<String> fine = Set.copyOf(ready);
        Map<String, Unready> troubled = unready.stream().collect(toMap(Unready::node, pod -> pod, (first, _) -> first));
        return node -> fine.contains(node)
                ? Optional.empty()
                : Optional.of(troubled.getOrDefault(node, new Unready(node, false, whyMissing)));
    }

    /** What is wrong with a controller, which needs only one of its pods. */
    public Optional<Unready> ofAll() {
        return ready.isEmpty()
                ? unready.stream().findFirst().or(() -> Optional.of(new Unready("", false, whyMissing)))
                : Optional.empty();
    }
}
