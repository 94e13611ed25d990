package io.rolecall.kube;

import io.rolecall.core.Internal;
import io.rolecall.core.scheduling.Requirement;
import io.rolecall.core.scheduling.RunningPod;
import io.rolecall.core.scheduling.Toleration;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.support.Json;
import io.rolecall.support.JsonShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads pods for the operator's commands. The agent's own service account may not. */
public record Pods(ApiServer api) {
    /** The chart passes the installation in this variable, which an older image ignores where it would refuse a flag. */
    public static final String INSTANCE_VARIABLE = "ROLECALL_INSTANCE";

    static final String AGENTS = Installations.SELECTOR + ",app.kubernetes.io/component notin (check,controller)";

    static final String MIRROR = "kubernetes.io/config.mirror";
    private static final String PATH = "/api/v1/pods";

    /** A kubelet writes its pods' status, and all of a static pod, so only what is needed is read. */
    private static final JsonShape AGENT = JsonShape.of(
                    "metadata", JsonShape.of("namespace").and("annotations", JsonShape.of(MIRROR)))
            .and("spec", JsonShape.of("nodeName").and("containers", JsonShape.of("args", "env")))
            .and(
                    "status",
                    JsonShape.of("phase")
                            .and("conditions", JsonShape.of("type", "status").asExpendable())
                            .and("containerStatuses", JsonShape.of("ready").and("state", JsonShape.NAMES)));

    private static final JsonShape WORKLOAD = JsonShape.of(
                    "metadata",
                    JsonShape.of("name", "namespace")
                            .and("annotations", JsonShape.of(MIRROR))
                            .and("ownerReferences", JsonShape.of("kind", "name")))
            .and(
                    "spec",
                    JsonShape.of("nodeName", "tolerations", "nodeSelector")
                            .and("affinity", JsonShape.of("nodeAffinity")));

    /** How far the agent's pod on a node has got. Later constants are further. */
    public enum AgentPod {
        /** Its container is waiting or has ended, or its node has stopped reporting. */
        DOWN,
        /** No kubelet has reported on it. */
        UNREPORTED,
        /** It runs, but has not yet made its node right. */
        UNREADY,
        READY
    }

    /** The nodes that have an agent's pod, in any namespace. */
    public Map<String, AgentPod> agents() throws ApiException {
        return agents(Optional.empty());
    }

    /** The nodes that have a pod of this installation, or of any if none is given. */
    public Map<String, AgentPod> agents(Optional<String> instance) throws ApiException {
        Map<String, AgentPod> agents = new HashMap<>();
        agentsWithModes(instance).forEach((node, agent) -> agents.put(node, agent.progress()));
        return agents;
    }

    /** The agents on one node: how far the furthest has got, and whether all of them are dry runs. */
    public record Agents(AgentPod progress, boolean dryRun) {
        Agents and(Agents other) {
            return new Agents(
                    progress.compareTo(other.progress) > 0 ? progress : other.progress, dryRun && other.dryRun);
        }
    }

    public Map<String, Agents> agentsWithModes(Optional<String> instance) throws ApiException {
        Map<String, Agents> agents = new HashMap<>();
        api.list(PATH, "&labelSelector=" + ApiServer.encode(AGENTS), AGENT, pod -> {
            PodSettings settings = new PodSettings(pod, Json.text(pod.path("metadata"), "namespace"));
            if (!isMirror(pod) && instance.map(settings.installation()::equals).orElse(true)) {
                agents.merge(
                        Json.text(pod.path("spec"), "nodeName"),
                        new Agents(progress(pod.path("status")), settings.isDryRun()),
                        Agents::and);
            }
        });
        agents.remove("");
        return agents;
    }

    /** A mirror pod stands for a static one. No scheduler places it, and its kubelet can give it any labels, Rolecall's among them. */
    static boolean isMirror(JsonNode pod) {
        return pod.at("/metadata/annotations").has(MIRROR);
    }

    static AgentPod progress(JsonNode status) {
        JsonNode containers = status.path("containerStatuses");
        if (!containers.isEmpty()) {
            JsonNode agent = containers.path(0);
            return !agent.path("state").has("running") || hasGoneSilent(status)
                    ? AgentPod.DOWN
                    : agent.path("ready").booleanValue(false) ? AgentPod.READY : AgentPod.UNREADY;
        }
        return switch (Json.text(status, "phase")) {
            case "Running" -> AgentPod.READY;
            case "Pending" -> AgentPod.UNREPORTED;
            default -> AgentPod.DOWN;
        };
    }

    /** When a kubelet stops reporting, Kubernetes marks its pods as not ready, and leaves the status of their containers as it was. */
    static boolean hasGoneSilent(JsonNode status) {
        return status.at("/containerStatuses/0/ready").booleanValue(false)
                && status.path("conditions")
                        .valueStream()
                        .anyMatch(condition -> Json.text(condition, "type").equals("Ready")
                                && !Json.text(condition, "status").equals("True"));
    }

    /** The node's unfinished pods, less static ones, which no scheduler places. */
    public List<Workload> on(String nodeName) throws ApiException {
        List<Workload> workloads = new ArrayList<>();
        forEachRunning(Optional.of(nodeName), pod -> workloads.add(pod.workload()));
        return workloads;
    }

    /** Hands over the same pods of one node, or of all nodes, without keeping any. */
    public void forEachRunning(Optional<String> nodeName, Consumer<RunningPod> action) throws ApiException {
        String selector = nodeName.map(name -> "spec.nodeName=" + name + ",").orElse("")
                + "status.phase!=Succeeded,status.phase!=Failed";
        api.list(
                PATH,
                "&fieldSelector=" + ApiServer.encode(selector),
                PageSize.LARGE,
                ApiServer.Form.WHOLE,
                WORKLOAD,
                item -> {
                    JsonNode pod = item.value();
                    JsonNode metadata = pod.path("metadata");
                    if (!isMirror(pod)) {
                        Workload workload = workload(metadata, pod.path("spec"));
                        JsonNode owner = metadata.at("/ownerReferences/0");
                        action.accept(new RunningPod(
                                workload,
                                Json.text(pod.path("spec"), "nodeName"),
                                owner.isObject()
                                        ? Json.text(metadata, "namespace") + "/" + Json.text(owner, "name")
                                        : workload.name(),
                                Json.text(owner, "kind").equals("DaemonSet")));
                    }
                });
    }

    /** Where each DaemonSet's pods may run, by its {@code namespace/name}. The affinity of one of those pods names only its node. */
    @Internal
    public Map<String, Workload> daemonSets() throws ApiException {
        Map<String, Workload> placements = new HashMap<>();
        JsonShape shape = JsonShape.of("metadata", JsonShape.of("name", "namespace"))
                .and("spec", JsonShape.of("template", WORKLOAD));
        api.list("/apis/apps/v1/daemonsets", "", shape, daemonSet -> {
            Workload placement = workload(daemonSet.path("metadata"), daemonSet.at("/spec/template/spec"));
            placements.put(placement.name(), placement);
        });
        return placements;
    }

    static Workload workload(JsonNode metadata, JsonNode spec) {
        List<Toleration> tolerations = spec.path("tolerations")
                .valueStream()
                .map(each -> new Toleration(
                        Json.text(each, "key"),
                        Json.text(each, "operator").equals("Exists"),
                        Json.text(each, "value"),
                        Json.text(each, "effect"),
                        each.hasNonNull("tolerationSeconds")))
                .toList();
        List<Requirement> selector = new ArrayList<>();
        Json.strings(spec.path("nodeSelector"))
                .forEach((key, value) -> selector.add(new Requirement(Optional.of(key), "In", List.of(value))));
        List<List<Requirement>> affinity = spec.at(
                        "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
                .valueStream()
                .map(Pods::term)
                .toList();
        return new Workload(
                Json.text(metadata, "namespace") + "/" + Json.text(metadata, "name"), tolerations, selector, affinity);
    }

    private static List<Requirement> term(JsonNode term) {
        List<Requirement> requirements = new ArrayList<>();
        term.path("matchExpressions")
                .forEach(each -> requirements.add(requirement(Optional.of(Json.text(each, "key")), each)));
        term.path("matchFields").forEach(each -> requirements.add(requirement(Optional.empty(), each)));
        return requirements;
    }

    private static Requirement requirement(Optional<String> label, JsonNode expression) {
        return new Requirement(
                label,
                Json.text(expression, "operator"),
                expression
                        .path("values")
                        .valueStream()
                        .map(value -> value.stringValue(""))
                        .toList());
    }
}
