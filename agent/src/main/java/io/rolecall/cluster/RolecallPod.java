package io.rolecall.cluster;

import static io.rolecall.cluster.Workloads.text;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.rolecall.core.Digests;
import io.rolecall.core.Text;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is kept of one of Rolecall's own pods.
 *
 * @param node where it runs or, for an agent that has yet to be scheduled, where it is meant to; empty if neither is known
 * @param rulesDigest stands for the text of its rules; empty if it gets them in some other way than the chart's
 * @param reason what Kubernetes says of why it does not run; empty if it runs, or if nothing is said
 */
public record RolecallPod(
        String namespace,
        String name,
        String installation,
        boolean isController,
        boolean isDryRun,
        String node,
        boolean isScheduled,
        String rulesDigest,
        PodImage image,
        State state,
        String reason) {
    private static final int MAX_REASON = 500;

    /** How far a pod has got. Later constants are further. */
    public enum State {
        /** Its container is waiting or has ended, or its node has stopped reporting. */
        DOWN,
        /** No kubelet has reported on it. */
        UNREPORTED,
        /** It runs, but has not yet made its node right. */
        UNREADY,
        READY
    }

    public static RolecallPod of(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        PodTemplate template = new PodTemplate(metadata, pod.getSpec());
        PodStatus status = requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        // The kubelet sorts the statuses by name, so a sidecar's may come first.
        Optional<ContainerStatus> container = status.getContainerStatuses().stream()
                .filter(each -> template.container().getName().equals(each.getName()))
                .findFirst();
        String assigned = text(pod.getSpec().getNodeName());
        return new RolecallPod(
                metadata.getNamespace(),
                metadata.getName(),
                template.installation(metadata.getNamespace()),
                "controller".equals(metadata.getLabels().get("app.kubernetes.io/component")),
                template.isDryRun(),
                assigned.isEmpty() ? intendedNode(pod.getSpec()) : assigned,
                !assigned.isEmpty(),
                template.rules().isEmpty() ? "" : Digests.of(template.rules()),
                new PodImage(
                        template.image(),
                        container.map(ContainerStatus::getImageID).orElse("")),
                state(status, container),
                reason(status, container));
    }

    /** A DaemonSet's pod names its node in an affinity until it has been scheduled. */
    private static String intendedNode(PodSpec spec) {
        return Workloads.requiredTerms(spec).stream()
                .flatMap(term -> term.getMatchFields().stream())
                .flatMap(field -> field.getValues().stream())
                .findFirst()
                .orElse("");
    }

    private static State state(PodStatus pod, Optional<ContainerStatus> container) {
        if (pod.getContainerStatuses().isEmpty()) {
            return switch (text(pod.getPhase())) {
                case "Running" -> State.READY;
                case "Pending" -> State.UNREPORTED;
                default -> State.DOWN;
            };
        }
        if (!runs(container) || hasGoneSilent(pod, container)) {
            return State.DOWN;
        }
        return isReady(container) ? State.READY : State.UNREADY;
    }

    private static boolean runs(Optional<ContainerStatus> container) {
        return container
                .map(ContainerStatus::getState)
                .map(ContainerState::getRunning)
                .isPresent();
    }

    private static boolean isReady(Optional<ContainerStatus> container) {
        return container.map(ContainerStatus::getReady).orElse(false);
    }

    /** When a kubelet stops reporting, Kubernetes marks its pods as not ready, and leaves the status of their containers as it was. */
    private static boolean hasGoneSilent(PodStatus pod, Optional<ContainerStatus> container) {
        return isReady(container)
                && pod.getContainerStatuses().stream().allMatch(each -> isReady(Optional.of(each)))
                && condition(pod, "Ready")
                        .filter(ready -> !"True".equals(ready.getStatus()))
                        .isPresent();
    }

    private static Optional<PodCondition> condition(PodStatus pod, String type) {
        return pod.getConditions().stream()
                .filter(each -> type.equals(each.getType()))
                .findFirst();
    }

    private static String reason(PodStatus pod, Optional<ContainerStatus> container) {
        if (runs(container)) {
            return hasGoneSilent(pod, container) ? "its node has stopped reporting" : "";
        }
        Optional<ContainerState> state = container.map(ContainerStatus::getState);
        Optional<ContainerStateWaiting> waiting = state.map(ContainerState::getWaiting);
        // A container that has ended leaves the end of its log, which says more than that it will be restarted.
        Optional<ContainerStateTerminated> ended = state.map(ContainerState::getTerminated)
                .or(() -> container.map(ContainerStatus::getLastState).map(ContainerState::getTerminated));
        Optional<String> detail = Stream.of(
                        ended.map(ContainerStateTerminated::getMessage),
                        waiting.map(ContainerStateWaiting::getMessage),
                        condition(pod, "PodScheduled").map(PodCondition::getMessage),
                        Optional.ofNullable(pod.getMessage()))
                .flatMap(Optional::stream)
                .flatMap(message -> message.strip().lines().reduce((_, last) -> last).stream())
                .findFirst();
        return Text.abbreviate(
                Stream.of(
                                waiting.map(ContainerStateWaiting::getReason),
                                ended.map(ContainerStateTerminated::getReason),
                                detail)
                        .flatMap(Optional::stream)
                        .filter(part -> !part.isEmpty())
                        .collect(joining(": ")),
                MAX_REASON);
    }

    boolean belongsTo(Installation owner) {
        return namespace.equals(owner.namespace()) && isController == owner.isController();
    }
}
