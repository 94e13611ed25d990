package io.rolecall.cli.preview;

import io.rolecall.cluster.ListedNodes;
import io.rolecall.cluster.Workloads;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.scheduling.NodeTransition;
import io.rolecall.core.scheduling.Placement;
import io.rolecall.core.scheduling.RunningPod;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.process.HeapTrimmer;
import io.rolecall.process.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the pods that some plans bear on, and judges them against the fleet as it would be afterwards. */
public record PodAssessor(ApiServer cluster, Progress progress, OtherNodes others) {
    /** Plans for the Nodes that matter only as other homes for pods. One that gets no plan is taken to stay as it is. */
    public interface OtherNodes {
        List<NodePlan> plan(List<NodeState> nodes) throws IOException;
    }

    public PodAssessor(ApiServer cluster, FleetPlanner planner) {
        this(cluster, planner.progress(), planner::planIfPossible);
    }

    private record Harmed(RunningPod pod, NodeTransition.Harm harm) {}

    /** For a plan that was made with no cluster. */
    public static PodImpact offline(NodePlan plan) {
        return plan.transition().isRisky()
                ? new PodImpact.NotChecked("this plan is offline; give --node and a kubeconfig to check them")
                : new PodImpact.None();
    }

    /** {@code whole} is every Node of the cluster, if the caller has already listed them all. */
    public PodImpact assess(List<NodePlan> plans, Optional<ListedNodes> whole) throws IOException {
        Map<String, NodeTransition> changing = new HashMap<>();
        plans.stream()
                .filter(plan -> !plan.plan().changes().isEmpty())
                .map(NodePlan::transition)
                .filter(NodeTransition::mayAffectPods)
                .forEach(transition -> changing.put(transition.before().name(), transition));
        boolean risky = changing.values().stream().anyMatch(NodeTransition::isRisky);
        if (changing.isEmpty()) {
            return new PodImpact.None();
        }
        Optional<Map<String, Workload>> daemonSets = ApiServer.unlessForbidden(() -> Workloads.ofDaemonSets(cluster));
        Optional<List<Harmed>> harmed = ApiServer.unlessForbidden(() -> harmed(changing, daemonSets.orElse(Map.of())));
        if (!risky && harmed.orElse(List.of()).isEmpty()) {
            return new PodImpact.None();
        }
        if (harmed.isEmpty()) {
            return new PodImpact.NotChecked("these credentials may not list pods; use a kubeconfig that may");
        }
        try {
            return judge(harmed.get(), plans, whole, daemonSets.isPresent());
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            return new PodImpact.NotChecked(
                    "these credentials may not list the other Nodes, to which pods could move; use a kubeconfig that may");
        }
    }

    private List<Harmed> harmed(Map<String, NodeTransition> changing, Map<String, Workload> daemonSets)
            throws ApiException {
        List<Harmed> harmed = new ArrayList<>();
        AtomicInteger seen = new AtomicInteger();
        HeapTrimmer heap = new HeapTrimmer();
        // The replicas of a workload have equal demands, and one copy of those does for them all.
        Map<List<?>, Workload> demands = new HashMap<>();
        Optional<String> onlyNode =
                changing.size() == 1 ? changing.keySet().stream().findFirst() : Optional.empty();
        Consumer<RunningPod> judgeOne = listed -> {
            RunningPod pod = withAffinityOfOwner(listed, daemonSets);
            progress.update("Checking pods", seen.incrementAndGet());
            heap.trimIfGrown();
            Optional.ofNullable(changing.get(pod.node()))
                    .flatMap(node -> node.harmTo(pod))
                    .ifPresent(harm -> {
                        Workload own = pod.workload();
                        Workload shared = demands.computeIfAbsent(
                                List.of(own.tolerations(), own.selector(), own.affinity()), _ -> own);
                        Workload slim =
                                new Workload(own.name(), shared.tolerations(), shared.selector(), shared.affinity());
                        harmed.add(new Harmed(new RunningPod(slim, pod.node(), pod.owner(), pod.daemon()), harm));
                    });
        };
        Workloads.forEachUnfinished(
                cluster, onlyNode, pod -> Workloads.asRunning(pod).ifPresent(judgeOne));
        return harmed;
    }

    private static RunningPod withAffinityOfOwner(RunningPod pod, Map<String, Workload> daemonSets) {
        Workload owner = pod.daemon() ? daemonSets.get(pod.owner()) : null;
        return owner == null ? pod : new RunningPod(pod.workload().andAffinityOf(owner), pod.node(), pod.owner(), true);
    }

    private PodImpact judge(
            List<Harmed> harmed, List<NodePlan> plans, Optional<ListedNodes> whole, boolean sawDaemonSets)
            throws IOException {
        List<Workload> displaced = harmed.stream()
                .filter(each -> each.harm().displaced())
                .map(each -> each.pod().workload())
                .toList();
        Map<String, NodeState> homes = new HashMap<>();
        int uncertain = 0;
        if (!displaced.isEmpty()) {
            ListedNodes fleet = whole.isPresent() ? whole.get() : ListedNodes.list(cluster, "", progress);
            fleet.nodes().forEach(node -> homes.put(node.name(), node));
            homes.keySet().removeAll(fleet.cordoned());
            for (NodePlan plan : withTheRest(plans, fleet)) {
                boolean isHome =
                        homes.replace(plan.node().name(), plan.transition().after()) != null;
                uncertain += isHome && plan.plan().undecided() > 0 ? 1 : 0;
            }
        }
        Placement placement = new Placement(homes.values(), displaced);
        return new PodImpact.Checked(
                harmed.stream()
                        .map(each -> new PodImpact.AffectedPod(
                                each.pod(),
                                each.harm(),
                                each.harm().displaced()
                                        && !placement.hasNodeFor(each.pod().workload())))
                        .toList(),
                uncertain,
                sawDaemonSets);
    }

    /** The rules reach every node, including those that the command was not asked to show. */
    private List<NodePlan> withTheRest(List<NodePlan> plans, ListedNodes fleet) throws IOException {
        List<NodeState> rest = fleet.without(NodePlan.names(plans)).stream()
                .filter(node -> !fleet.cordoned().contains(node.name()))
                .toList();
        return Stream.concat(plans.stream(), others.plan(rest).stream()).toList();
    }
}
