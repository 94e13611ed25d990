package io.rolecall.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.rolecall.core.scheduling.Workload;

/** How the chart has set up one of Rolecall's pods. */
public record PodTemplate(ObjectMeta metadata, PodSpec spec) {
    /** The chart names the installation in this variable. */
    public static final String INSTALLATION_VARIABLE = "ROLECALL_INSTANCE";

    static final String CONTAINER = "rolecall";
    private static final String RULES_ANNOTATION = "rolecall.io/rules";
    private static final String SELECTOR_FLAG = "--selector=";

    public static PodTemplate of(PodTemplateSpec template) {
        return new PodTemplate(template.getMetadata(), template.getSpec());
    }

    /** Rolecall's own container. A mesh may have put a sidecar before it. */
    public Container container() {
        return spec.getContainers().stream()
                .filter(container -> container.getName().equals(CONTAINER))
                .findFirst()
                .orElseGet(spec.getContainers()::getFirst);
    }

    String installation(String namespace) {
        return container().getEnv().stream()
                .filter(variable -> variable.getName().equals(INSTALLATION_VARIABLE))
                .map(variable -> requireNonNullElse(variable.getValue(), ""))
                .findFirst()
                .orElse(namespace);
    }

    public String image() {
        return requireNonNullElse(container().getImage(), "");
    }

    public boolean hasFlag(String flag) {
        return container().getArgs().contains(flag);
    }

    boolean isDryRun() {
        return hasFlag("--dry-run");
    }

    String selector() {
        return container().getArgs().stream()
                .filter(argument -> argument.startsWith(SELECTOR_FLAG))
                .findFirst()
                .map(argument -> argument.substring(SELECTOR_FLAG.length()))
                .orElse("");
    }

    /** The text of the rules file; empty if the pod gets that in some other way than the chart's. */
    String rules() {
        return metadata.getAnnotations().getOrDefault(RULES_ANNOTATION, "");
    }

    public Workload placement() {
        return Workloads.of(metadata, spec);
    }
}
