package io.rolecall.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.kube.client.Models;
import io.rolecall.kube.lease.ControllerLease;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.NodeDocument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds the readings of a survey, with no apiserver. */
public final class MadeUpCluster {
    public static final String RULES = "version: 1";
    public static final String READY = "{containerStatuses: [{name: rolecall, ready: true, state: {running: {}}}]}";
    public static final String UNREADY = "{containerStatuses: [{name: rolecall, ready: false, state: {running: {}}}]}";

    public final List<Installation> installations = new ArrayList<>();
    public final List<RolecallPod> pods = new ArrayList<>();
    public final Map<String, Set<String>> nodesBySelector = new HashMap<>();
    public Optional<String> askedAbout = Optional.empty();
    public Optional<List<ControllerLease>> leases = Optional.of(new ArrayList<>());
    public boolean mayListPods = true;
    public final Map<String, String> loggedVersions = new HashMap<>();

    public static <T> T model(String yaml, Class<T> type) {
        return Models.from(new YamlFile("a test", yaml.getBytes(UTF_8)).typedAsHelm(), type);
    }

    public static NodeDocument node(String name, String moreMetadata, String spec) {
        return new NodeDocument(new YamlFile(
                        "a test",
                        ("{metadata: {name: " + name + ", " + moreMetadata + "}, spec: {" + spec + "}}")
                                .getBytes(UTF_8))
                .typedAsHelm());
    }

    public static NodeDocument node(String name) {
        return node(name, "", "");
    }

    public Installation agents(String namespace, String... flags) {
        return install(namespace, false, 0, flags);
    }

    public Installation controller(String namespace, int readyReplicas, String... flags) {
        return install(namespace, true, readyReplicas, flags);
    }

    private Installation install(String namespace, boolean isController, int readyReplicas, String... flags) {
        PodTemplateSpec template = model(
                "{metadata: {annotations: {rolecall.io/rules: '%s'}}, spec: {containers: [{name: rolecall}]}}"
                        .formatted(RULES),
                PodTemplateSpec.class);
        template.getSpec().getContainers().getFirst().setArgs(List.of(flags));
        installations.add(
                new Installation(namespace, isController, 2, readyReplicas, PodTemplate.of(template), "0.2.0"));
        return installations.getLast();
    }

    public void pod(Installation owner, String node, String status) {
        pod(owner, node, RULES, status);
    }

    public void pod(Installation owner, String node, String rules, String status) {
        Pod pod = model(
                """
                {metadata: {name: %s, namespace: %s, labels: {app.kubernetes.io/component: %s}, annotations: {rolecall.io/rules: '%s'}},
                 spec: {nodeName: %1$s}, status: %s}
                """.formatted(node, owner.namespace(), owner.isController() ? "controller" : "agent", rules, status),
                Pod.class);
        pod.getSpec().setContainers(owner.pod().spec().getContainers());
        pods.add(RolecallPod.of(pod));
    }

    /** A ready pod, whose node has found this build under the image's name. */
    public void podOfImage(Installation owner, String node, String image, String build) {
        owner.pod().container().setImage(image);
        pod(owner, node, READY.replace("ready:", "imageID: " + build + ", ready:"));
    }

    public void leader(String namespace, LeaderReport report) {
        leases.orElseThrow().add(new ControllerLease(namespace, "rolecall", Optional.of(report)));
    }

    public ClusterSurvey survey() {
        PodListing listing = mayListPods
                ? new PodListing(pods, true, Set.of(), loggedVersions)
                : new PodListing(
                        List.of(),
                        false,
                        installations.stream().map(Installation::namespace).collect(toSet()),
                        Map.of());
        return new ClusterSurvey(
                new ClusterSurvey.Readings(askedAbout, installations, nodesBySelector, listing, leases));
    }
}
