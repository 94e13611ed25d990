package io.rolecall.kube;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Internal;
import io.rolecall.core.Text;
import io.rolecall.support.Json;
import io.rolecall.support.JsonShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads what Kubernetes knows about the pods of one installation. */
@Internal
public record OwnPods(ApiServer api, Installations.Installation installation) {
    private static final int LOG_LINES = 200;
    private static final JsonShape POD = JsonShape.of(
                    "metadata", JsonShape.of("name").and("annotations", JsonShape.of(Pods.MIRROR, PodSettings.RULES)))
            .and("spec", JsonShape.of("nodeName").and("affinity", JsonShape.of("nodeAffinity")))
            .and(
                    "status",
                    JsonShape.of("phase", "message", "conditions")
                            .and("containerStatuses", JsonShape.of("state", "lastState", "ready"))
                            .asExpendable());
    private static final JsonShape EVENT =
            JsonShape.of("message", "lastTimestamp").and("involvedObject", JsonShape.of("kind", "name"));

    /**
     * One pod.
     *
     * @param node where it runs or, for an agent, is meant to; empty if neither is known
     * @param reason what Kubernetes says of why it does not run; empty if it runs, or if nothing is said
     */
    @Internal
    public record Pod(String name, String node, Pods.AgentPod progress, String reason) {}

    public List<Pod> list() throws ApiException {
        List<Pod> pods = new ArrayList<>();
        forEach(pod -> {
            JsonNode spec = pod.path("spec");
            Pods.AgentPod progress = Pods.progress(pod.path("status"));
            // A DaemonSet's pod names its node in an affinity until it has been scheduled.
            String node = spec.path("nodeName")
                    .stringValue(spec.at(
                                    "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchFields/0/values/0")
                            .stringValue(""));
            pods.add(new Pod(Json.text(pod.path("metadata"), "name"), node, progress, reason(pod.path("status"))));
        });
        return pods;
    }

    /** The nodes on which a pod still runs with other rules than the installation has now. */
    public Set<String> nodesWithOtherRules() throws ApiException {
        Set<String> nodes = new HashSet<>();
        forEach(pod -> {
            String rules = new PodSettings(pod, installation.namespace()).rules();
            if (!rules.isEmpty()
                    && !rules.equals(installation.rules())
                    && Pods.progress(pod.path("status")) != Pods.AgentPod.DOWN) {
                nodes.add(Json.text(pod.path("spec"), "nodeName"));
            }
        });
        return nodes;
    }

    private void forEach(Consumer<JsonNode> action) throws ApiException {
        String selector = installation.isController()
                ? Installations.SELECTOR + ",app.kubernetes.io/component=controller"
                : Pods.AGENTS;
        api.list(path("pods"), "&labelSelector=" + ApiServer.encode(selector), POD, pod -> {
            if (!Pods.isMirror(pod)) {
                action.accept(pod);
            }
        });
    }

    private static String reason(JsonNode status) {
        JsonNode container = status.at("/containerStatuses/0");
        if (container.path("state").has("running")) {
            return Pods.hasGoneSilent(status) ? "its node has stopped reporting" : "";
        }
        JsonNode unscheduled = status.path("conditions")
                .valueStream()
                .filter(condition -> Json.text(condition, "type").equals("PodScheduled"))
                .findFirst()
                .orElseGet(Json::object);
        // A container that has ended leaves the end of its log, which says more than that it will be restarted.
        JsonNode ended =
                container.at(container.path("state").has("terminated") ? "/state/terminated" : "/lastState/terminated");
        JsonNode waiting = container.at("/state/waiting");
        String detail = Stream.of(ended, waiting, unscheduled, status)
                .flatMap(part -> Json.text(part, "message").strip().lines().reduce((_, last) -> last).stream())
                .findFirst()
                .orElse("");
        return Text.abbreviate(
                Stream.of(Json.text(waiting, "reason"), Json.text(ended, "reason"), detail)
                        .filter(part -> !part.isEmpty())
                        .collect(joining(": ")),
                500);
    }

    /** The latest reason why a pod could not be created. Kubernetes keeps those for an hour. */
    public Optional<String> creationFailure() throws ApiException {
        List<JsonNode> events = new ArrayList<>();
        api.list(
                path("events"),
                "&fieldSelector="
                        + ApiServer.encode("reason=FailedCreate,involvedObject.kind="
                                + (installation.isController() ? "ReplicaSet" : "DaemonSet")),
                EVENT,
                events::add);
        return events.stream()
                .filter(event -> Json.text(event.path("involvedObject"), "name").contains("rolecall"))
                .max(Comparator.comparing(event -> Json.text(event, "lastTimestamp")))
                .map(event -> Text.abbreviate(Json.text(event, "message"), 500));
    }

    /** The last warning or error among the latest lines of a pod's log, which may be in either of Rolecall's formats. */
    public Optional<String> lastWarning(Pod pod) throws ApiException {
        return api.text(path("pods") + "/" + pod.name() + "/log?container=rolecall&tailLines=" + LOG_LINES)
                .lines()
                .map(line -> Json.parseObject(line)
                        .map(json -> "- " + Json.text(json, "level") + " " + Json.text(json, "message"))
                        .orElse(line))
                .map(line -> line.split(" ", 3))
                .filter(parts -> parts.length == 3 && List.of("WARN", "ERROR").contains(parts[1]))
                .map(parts -> Text.abbreviate(parts[2], 500))
                .reduce((_, last) -> last);
    }

    private String path(String resource) {
        return "/api/v1/namespaces/" + installation.namespace() + "/" + resource;
    }
}
