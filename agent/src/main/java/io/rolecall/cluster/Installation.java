package io.rolecall.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;

/** One Rolecall in a cluster: a DaemonSet of agents, or the Deployment of a controller. */
public record Installation(String namespace, boolean isController, int replicas, int readyReplicas, PodTemplate pod) {
    static Installation of(DaemonSet agents) {
        return new Installation(
                agents.getMetadata().getNamespace(),
                false,
                1,
                0,
                PodTemplate.of(agents.getSpec().getTemplate()));
    }

    static Installation of(Deployment controller) {
        Integer ready =
                controller.getStatus() == null ? null : controller.getStatus().getReadyReplicas();
        return new Installation(
                controller.getMetadata().getNamespace(),
                true,
                requireNonNullElse(controller.getSpec().getReplicas(), 1),
                requireNonNullElse(ready, 0),
                PodTemplate.of(controller.getSpec().getTemplate()));
    }

    /** The name that it puts on what it records. */
    public String name() {
        return pod.installation(namespace);
    }

    /** The text of its rules file; empty if its pods get that in some other way than the chart's. */
    public String rules() {
        return pod.rules();
    }

    public boolean isDryRun() {
        return pod.isDryRun();
    }

    /** The labels of the Nodes that a controller serves; empty if it serves them all. */
    public String selector() {
        return pod.selector();
    }
}
