package io.rolecall.cluster;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.AnyNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.lease.ControllerLease;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.Nodes;
import io.rolecall.time.Sleep;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Makes the requests behind a {@link ClusterSurvey}. Whatever the caller may not list is noted, and is no failure. */
public record Surveyor(ApiServer api) {
    /** The label that the chart puts on all its objects. */
    public static final String SELECTOR = "app.kubernetes.io/name=rolecall";

    /** The chart's hook has a pod too, which serves no Node. */
    private static final String SERVING_PODS = SELECTOR + ",app.kubernetes.io/component!=check";

    /** A controller that has just started needs some seconds to check every Node, and its report is worth that wait. */
    private static final int MAX_READS_OF_REPORTS = 16;

    private static final Duration BETWEEN_READS = Duration.ofMillis(500);

    /** Each log is a request to a kubelet, and pods mostly fail alike. */
    private static final int MAX_LOGS = 10;

    private static final int LOG_LINES = 200;
    private static final int START_OF_LOG_BYTES = 4096;

    /**
     * Reads all but the Nodes themselves.
     *
     * @param askedAbout the name of the one installation that the command is about, if it is about one
     * @param known an installation that has already been found, for a caller that may not look in every namespace
     */
    public ClusterSurvey survey(Optional<String> askedAbout, Optional<Installation> known) throws ApiException {
        List<Installation> visible =
                ApiServer.unlessForbidden(() -> installations(Optional.empty())).orElse(List.of());
        List<Installation> all = visible.isEmpty() ? known.stream().toList() : visible;
        List<Installation> named = ClusterSurvey.named(all, askedAbout);
        boolean mayHaveController = named.isEmpty() || named.stream().anyMatch(Installation::isController);
        return new ClusterSurvey(new ClusterSurvey.Readings(
                askedAbout,
                all,
                nodesByValidSelector(named),
                pods(named),
                mayHaveController ? leases() : Optional.of(List.of())));
    }

    /** Reads the start of a few pods' logs, where their images do not show that they run the chart's version. */
    public ClusterSurvey withVersions(ClusterSurvey survey) {
        PodListing pods = survey.readings().pods();
        Map<String, String> versions = new HashMap<>();
        for (Installation installation : survey.installations()) {
            List<RolecallPod> samples = pods.versions(installation).worthReading();
            Map<String, String> logs = logs(
                    samples,
                    container -> container.limitBytes(START_OF_LOG_BYTES).getLog());
            samples.forEach(pod -> PodVersions.inLog(logs.getOrDefault(pod.name(), ""))
                    .ifPresent(version -> versions.put(pod.image().id(), version)));
        }
        return versions.isEmpty()
                ? survey
                : new ClusterSurvey(survey.readings().withPods(pods.withLoggedVersions(versions)));
    }

    /** Reads the Leases again for a few seconds, while a controller has Nodes that it has yet to check. */
    public ClusterSurvey awaitReports(ClusterSurvey first) throws ApiException {
        ClusterSurvey survey = first;
        for (int reads = 1;
                reads < MAX_READS_OF_REPORTS
                        && survey.reports().stream().anyMatch(LeaderReport::isProvisional)
                        && Sleep.completes(BETWEEN_READS);
                reads++) {
            survey = new ClusterSurvey(survey.readings().withLeases(leases()));
        }
        return survey;
    }

    /** The installations in one namespace, or in all. */
    public List<Installation> installations(Optional<String> namespace) throws ApiException {
        List<Installation> found = new ArrayList<>();
        api.list(client -> within(client.apps().daemonSets(), namespace).withLabelSelector(SELECTOR))
                .forEach(agents -> found.add(Installation.of(agents)));
        ApiServer.Read<List<Deployment>> controllers = () -> api.list(
                client -> within(client.apps().deployments(), namespace).withLabelSelector(SELECTOR));
        // Whoever uses the agents alone need not be allowed to see Deployments.
        (found.isEmpty()
                        ? controllers.get()
                        : ApiServer.unlessForbidden(controllers).orElse(List.of()))
                .forEach(controller -> found.add(Installation.of(controller)));
        return found;
    }

    private static <T, L, R extends Resource<T>> AnyNamespaceOperation<T, L, R> within(
            MixedOperation<T, L, R> resources, Optional<String> namespace) {
        return namespace.isPresent() ? resources.inNamespace(namespace.get()) : resources.inAnyNamespace();
    }

    /** Which Nodes an installation serves. */
    public Coverage coverage(Installation installation) throws ApiException {
        String selector = installation.selector();
        return Coverage.of(
                List.of(installation), selector.isEmpty() ? Map.of() : Map.of(selector, nodesMatching(selector)));
    }

    /** Which Nodes a controller with this selector would serve. */
    public Coverage coverageOfController(String selector) throws ApiException {
        return new Coverage(
                true,
                selector.isEmpty() ? Optional.empty() : Optional.of(nodesMatching(selector)),
                List.of(),
                Set.of());
    }

    /** A selector that the apiserver cannot parse is left out. Its controller cannot start, and so no Node is excused by it. */
    private Map<String, Set<String>> nodesByValidSelector(List<Installation> installations) throws ApiException {
        Map<String, Set<String>> bySelector = new HashMap<>();
        for (Installation installation : installations) {
            try {
                if (!installation.selector().isEmpty()) {
                    bySelector.put(installation.selector(), nodesMatching(installation.selector()));
                }
            } catch (ApiException e) {
                if (e.status() != 400) {
                    throw e;
                }
            }
        }
        return bySelector;
    }

    private Set<String> nodesMatching(String selector) throws ApiException {
        Set<String> names = new HashSet<>();
        new Nodes(api).forEachMetadata(selector, node -> names.add(node.name()));
        return names;
    }

    private PodListing pods(List<Installation> installations) throws ApiException {
        Optional<List<RolecallPod>> everywhere = ApiServer.unlessForbidden(() -> podsIn(Optional.empty()));
        if (everywhere.isPresent()) {
            return new PodListing(everywhere.get(), true, Set.of(), Map.of());
        }
        List<RolecallPod> pods = new ArrayList<>();
        Set<String> hidden = new HashSet<>();
        for (String namespace :
                installations.stream().map(Installation::namespace).collect(toSet())) {
            ApiServer.unlessForbidden(() -> podsIn(Optional.of(namespace)))
                    .ifPresentOrElse(pods::addAll, () -> hidden.add(namespace));
        }
        return new PodListing(pods, false, hidden, Map.of());
    }

    private List<RolecallPod> podsIn(Optional<String> namespace) throws ApiException {
        List<RolecallPod> pods = new ArrayList<>();
        api.forEach(
                PageSize.LARGE,
                client -> within(client.pods(), namespace).withLabelSelector(SERVING_PODS),
                (Pod pod) -> {
                    if (!Workloads.isMirror(pod)) {
                        pods.add(RolecallPod.of(pod));
                    }
                });
        return pods;
    }

    private Optional<List<ControllerLease>> leases() throws ApiException {
        return ApiServer.unlessForbidden(
                () -> ControllerLease.listAll(api, InstantSource.system().instant()));
    }

    /**
     * Finds out why an installation's pods are missing or not ready, from their logs and its Events.
     *
     * @param nodes accepts the names of the nodes whose pods' logs are worth reading
     * @return empty if the caller may not list the pods
     */
    public Optional<PodTrouble> podTrouble(ClusterSurvey survey, Installation installation, Predicate<String> nodes)
            throws ApiException {
        Optional<List<RolecallPod>> pods = survey.readings().pods().of(installation);
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> logs = logs(
                pods.get().stream()
                        .filter(pod -> pod.state() == RolecallPod.State.UNREADY
                                && (pod.isController() || nodes.test(pod.node())))
                        .toList(),
                container -> container.tailingLines(LOG_LINES).getLog());
        List<Event> failures = ApiServer.unlessForbidden(() -> api.<Event>list(client -> client.v1()
                        .events()
                        .inNamespace(installation.namespace())
                        .withField("reason", "FailedCreate")
                        .withField("involvedObject.kind", installation.isController() ? "ReplicaSet" : "DaemonSet")))
                .orElse(List.of());
        return Optional.of(PodTrouble.of(installation, pods.get(), logs, failures));
    }

    private Map<String, String> logs(List<RolecallPod> pods, Function<ContainerResource, String> read) {
        Map<String, String> logs = new HashMap<>();
        for (RolecallPod pod : pods.stream().limit(MAX_LOGS).toList()) {
            try {
                logs.put(
                        pod.name(),
                        api.call(client -> read.apply(client.pods()
                                .inNamespace(pod.namespace())
                                .withName(pod.name())
                                .inContainer(PodTemplate.CONTAINER))));
            } catch (ApiException e) {
                // The other logs would probably fail in the same way, and as slowly.
                break;
            }
        }
        return logs;
    }
}
