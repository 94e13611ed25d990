package io.rolecall.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;

/**
 * One Rolecall in a cluster: a DaemonSet of agents, or the Deployment of a controller.
 *
 * @param chartVersion the version of the chart or the manifest that made it; empty if it does not say
 */
public record Installation(
        String namespace, boolean isController, int replicas, int readyReplicas, PodTemplate pod, String chartVersion) {
    static Installation of(DaemonSet agents) {
        return new Installation(
                agents.getMetadata().getNamespace(),
                false,
                1,
                0,
                PodTemplate.of(agents.getSpec().getTemplate()),
                versionOf(agents));
    }

    static Installation of(Deployment controller) {
        Integer ready =
                controller.getStatus() == null ? null : controller.getStatus().getReadyReplicas();
        return new Installation(
                controller.getMetadata().getNamespace(),
                true,
                requireNonNullElse(controller.getSpec().getReplicas(), 1),
                requireNonNullElse(ready, 0),
                PodTemplate.of(controller.getSpec().getTemplate()),
                versionOf(controller));
    }

    private static String versionOf(HasMetadata object) {
        return object.getMetadata().getLabels().getOrDefault("app.kubernetes.io/version", "");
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
