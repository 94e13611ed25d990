package io.rolecall.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Which version of Rolecall the pods of one installation run. An image's tag usually tells. But a tag may name no version, and a node may
 * have cached an earlier build under it. Then the first line of a pod's log tells, and holds for every pod of the same build.
 */
public final class PodVersions {
    /** The builds of 0.1.0 did not log their version. */
    private static final Pattern FIRST_LINE =
            Pattern.compile("(?:Rolecall ([0-9]+\\.[0-9]+\\.[0-9]+)\\S* is )?starting (?:on Node|the controller) ");

    private final String chartVersion;
    private final List<RolecallPod> running;
    private final Map<String, String> loggedByBuild;
    private final Map<String, Set<String>> buildsByReference;

    /** {@code loggedByBuild} has the versions that logs have shown, by the id of the image. */
    PodVersions(Installation installation, List<RolecallPod> pods, Map<String, String> loggedByBuild) {
        chartVersion = installation.chartVersion();
        running = pods.stream()
                .filter(pod -> !chartVersion.isEmpty() && pod.state() != RolecallPod.State.DOWN)
                .toList();
        this.loggedByBuild = loggedByBuild;
        buildsByReference = running.stream()
                .map(RolecallPod::image)
                .filter(image -> !image.id().isEmpty())
                .collect(groupingBy(PodImage::reference, mapping(PodImage::id, toSet())));
    }

    static Optional<String> inLog(String start) {
        return FIRST_LINE
                .matcher(start)
                .results()
                .findFirst()
                .map(match -> Optional.ofNullable(match.group(1)).orElse("0.1.0"));
    }

    /** One pod of each build that is not known to be of the chart's version. */
    List<RolecallPod> worthReading() {
        Set<String> builds = new HashSet<>();
        return running.stream()
                .filter(pod -> !pod.image().id().isEmpty() && !of(pod).equals(Optional.of(chartVersion)))
                .filter(pod -> builds.add(pod.image().id()))
                .toList();
    }

    private Optional<String> of(RolecallPod pod) {
        PodImage image = pod.image();
        boolean tagIsAmbiguous =
                buildsByReference.getOrDefault(image.reference(), Set.of()).size() > 1;
        return Optional.ofNullable(loggedByBuild.get(image.id()))
                .or(() -> tagIsAmbiguous ? Optional.empty() : image.versionInTag());
    }

    public String chartVersion() {
        return chartVersion;
    }

    /** False if no pod runs. */
    public boolean allMatchTheChart() {
        return !running.isEmpty() && running.stream().allMatch(pod -> of(pod).equals(Optional.of(chartVersion)));
    }

    /** The versions other than the chart's, by the name of the node where a pod runs one. */
    public Map<String, String> othersByNode() {
        Map<String, String> others = new TreeMap<>();
        for (RolecallPod pod : running) {
            of(pod).filter(version -> !version.equals(chartVersion))
                    .ifPresent(version -> others.put(pod.node(), version));
        }
        return others;
    }

    /** Why some pods' version cannot be told, if it cannot. */
    public Optional<String> doubt() {
        return running.stream()
                .filter(pod -> !pod.image().id().isEmpty() && of(pod).isEmpty())
                .findFirst()
                .map(pod -> "the version of the pod " + pod.name() + " cannot be told, since "
                        + (pod.image().versionInTag().isPresent()
                                ? "the nodes have several builds under its image's tag"
                                : "its image's tag names none")
                        + ", and the start of its log cannot be read; kubectl -n " + pod.namespace() + " exec "
                        + pod.name() + " -- rolecall --version shows it");
    }
}
