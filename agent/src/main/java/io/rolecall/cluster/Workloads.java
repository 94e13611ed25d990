package io.rolecall.cluster;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobList;
import io.rolecall.core.scheduling.PodOwner;
import io.rolecall.core.scheduling.Requirement;
import io.rolecall.core.scheduling.RunningPod;
import io.rolecall.core.scheduling.Toleration;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.PageSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads from pods what the scheduler goes by. */
public final class Workloads {
    private static final String MIRROR = "kubernetes.io/config.mirror";

    private Workloads() {}

    /** A mirror pod stands for a static one. No scheduler places it, and its kubelet can give it any labels, Rolecall's among them. */
    static boolean isMirror(Pod pod) {
        return pod.getMetadata().getAnnotations().containsKey(MIRROR);
    }

    /** Hands over the unfinished pods of one node, or of all nodes, without keeping any. */
    public static void forEachUnfinished(ApiServer api, Optional<String> nodeName, Consumer<Pod> action)
            throws ApiException {
        Map<String, String> onNode =
                nodeName.map(name -> Map.of("spec.nodeName", name)).orElse(Map.of());
        api.forEach(
                PageSize.LARGE,
                client -> client.pods()
                        .inAnyNamespace()
                        .withFields(onNode)
                        .withoutField("status.phase", "Succeeded")
                        .withoutField("status.phase", "Failed"),
                action);
    }

    /** Empty for a static pod, which no scheduler places. */
    public static Optional<RunningPod> asRunning(Pod pod) {
        if (isMirror(pod)) {
            return Optional.empty();
        }
        ObjectMeta metadata = pod.getMetadata();
        Workload workload = of(metadata, pod.getSpec());
        Optional<OwnerReference> owner = metadata.getOwnerReferences().stream().findFirst();
        return Optional.of(new RunningPod(
                workload,
                text(pod.getSpec().getNodeName()),
                owner.map(found -> metadata.getNamespace() + "/" + found.getName())
                        .orElse(workload.name()),
                owner.filter(found -> found.getKind().equals("DaemonSet")).isPresent()));
    }

    /** Where each DaemonSet's pods may run, by its {@code namespace/name}. The affinity of one of those pods names only its node. */
    public static Map<String, Workload> ofDaemonSets(ApiServer api) throws ApiException {
        Map<String, Workload> placements = new HashMap<>();
        api.forEach(PageSize.SMALL, client -> client.apps().daemonSets().inAnyNamespace(), (DaemonSet daemonSet) -> {
            Workload placement = of(
                    daemonSet.getMetadata(), daemonSet.getSpec().getTemplate().getSpec());
            placements.put(placement.name(), placement);
        });
        return placements;
    }

    /** All the Deployments, StatefulSets, DaemonSets and CronJobs. */
    public static List<PodOwner> owners(ApiServer api) throws ApiException {
        List<PodOwner> owners = new ArrayList<>();
        BiConsumer<HasMetadata, PodTemplateSpec> add =
                (owner, pods) -> owners.add(new PodOwner(owner.getKind(), of(owner.getMetadata(), pods.getSpec())));
        api.forEach(
                PageSize.LARGE,
                client -> client.apps().deployments().inAnyNamespace(),
                (Deployment each) -> add.accept(each, each.getSpec().getTemplate()));
        api.forEach(
                PageSize.LARGE,
                client -> client.apps().statefulSets().inAnyNamespace(),
                (StatefulSet each) -> add.accept(each, each.getSpec().getTemplate()));
        api.forEach(
                PageSize.LARGE,
                client -> client.apps().daemonSets().inAnyNamespace(),
                (DaemonSet each) -> add.accept(each, each.getSpec().getTemplate()));
        api.forEach(
                PageSize.LARGE,
                client -> client.resources(CronJob.class, CronJobList.class).inAnyNamespace(),
                (CronJob each) -> add.accept(
                        each, each.getSpec().getJobTemplate().getSpec().getTemplate()));
        return owners;
    }

    static Workload of(ObjectMeta metadata, PodSpec spec) {
        List<Toleration> tolerations = spec.getTolerations().stream()
                .map(each -> new Toleration(
                        text(each.getKey()),
                        "Exists".equals(each.getOperator()),
                        text(each.getValue()),
                        text(each.getEffect()),
                        each.getTolerationSeconds() != null))
                .toList();
        List<Requirement> selector = spec.getNodeSelector().entrySet().stream()
                .map(label -> new Requirement(Optional.of(label.getKey()), "In", List.of(label.getValue())))
                .toList();
        List<List<Requirement>> affinity =
                requiredTerms(spec).stream().map(Workloads::requirements).toList();
        return new Workload(
                text(metadata.getNamespace()) + "/" + text(metadata.getName()), tolerations, selector, affinity);
    }

    static List<NodeSelectorTerm> requiredTerms(PodSpec spec) {
        return Optional.ofNullable(spec.getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .map(NodeSelector::getNodeSelectorTerms)
                .orElse(List.of());
    }

    private static List<Requirement> requirements(NodeSelectorTerm term) {
        return Stream.concat(
                        term.getMatchExpressions().stream()
                                .map(each -> requirement(Optional.of(text(each.getKey())), each)),
                        term.getMatchFields().stream().map(each -> requirement(Optional.empty(), each)))
                .toList();
    }

    private static Requirement requirement(Optional<String> label, NodeSelectorRequirement expression) {
        return new Requirement(label, text(expression.getOperator()), List.copyOf(expression.getValues()));
    }

    /** A model has null for a field that is absent. */
    static String text(@Nullable String field) {
        return field == null ? "" : field;
    }
}
