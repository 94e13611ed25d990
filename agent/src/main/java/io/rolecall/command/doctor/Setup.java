package io.rolecall.command.doctor;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Probe;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.PodTemplate;
import io.rolecall.config.RulesFile;
import io.rolecall.json.Json;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An installation, as far as it bears on whether it works.
 *
 * @param values the chart's values. They are empty for one that is installed, whose objects speak for themselves.
 * @param accountAnnotations the names of those on its service account
 */
public record Setup(
        String namespace,
        RulesFile rules,
        boolean isController,
        PodTemplate pod,
        int replicas,
        JsonNode values,
        Set<String> accountAnnotations,
        Optional<Installation> installed) {

    /** What the chart would install with these values, or with its defaults. Like the chart, it takes {@code default} for no namespace. */
    public static Setup ofValues(String namespace, RulesFile rules, Optional<Path> file) {
        ChartValues chart = new ChartValues(file);
        return new Setup(
                namespace.equals("default") ? "rolecall" : namespace,
                rules,
                chart.isController(),
                chart.pod(),
                chart.values().at("/controller/replicas").intValue(1),
                chart.values(),
                Set.copyOf(chart.values().at("/serviceAccount/annotations").propertyNames()),
                Optional.empty());
    }

    static Setup ofInstalled(Installation installation, RulesFile rules, Set<String> accountAnnotations) {
        return new Setup(
                installation.namespace(),
                rules,
                installation.isController(),
                installation.pod(),
                installation.replicas(),
                Json.object(),
                accountAnnotations,
                Optional.of(installation));
    }

    /** Whether the value at this JSON pointer is true. */
    boolean isOn(String pointer) {
        return values.at(pointer).booleanValue(false);
    }

    boolean hasPolicies() {
        return installed.isEmpty() ? isOn("/admissionPolicy/enabled") : !pod.hasFlag("--no-policy-check");
    }

    boolean hostNetwork() {
        return Boolean.TRUE.equals(pod.spec().getHostNetwork());
    }

    int port() {
        return Optional.ofNullable(pod.container().getReadinessProbe())
                .map(Probe::getHttpGet)
                .map(HTTPGetAction::getPort)
                .map(IntOrString::getIntVal)
                .orElse(0);
    }

    String serviceAccount() {
        return requireNonNullElse(pod.spec().getServiceAccountName(), "default");
    }

    String priorityClass() {
        return requireNonNullElse(pod.spec().getPriorityClassName(), "");
    }

    /** What may give the pod a cloud identity, as {@link io.rolecall.cloud.AgentAccess} takes it. */
    Set<String> podSettings() {
        return Stream.of(
                        accountAnnotations.stream(),
                        pod.container().getEnv().stream().map(EnvVar::getName),
                        pod.metadata().getLabels().entrySet().stream().map(Object::toString))
                .flatMap(settings -> settings)
                .collect(toSet());
    }
}
