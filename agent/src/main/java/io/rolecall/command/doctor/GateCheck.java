package io.rolecall.command.doctor;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.core.Text;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Platform;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.rules.Gate;
import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Whether new nodes come with the gate where the rules set taints. Without it a pod can land before the taint does, and then stays.
 *
 * @param isInjected whether the apiserver adds the gate to each new Node
 * @param karpenterPools Karpenter's NodePools, as far as they can be seen
 */
record GateCheck(Gate gate, boolean isInjected, List<JsonNode> karpenterPools) {
    private static final Key KARPENTER_POOL = new Key.Label("karpenter.sh/nodepool");

    List<Check.Finding> judge(List<NodePlan> plans) {
        Map<String, Boolean> listsGate = karpenterPools.stream()
                .collect(toMap(
                        pool -> Json.text(pool.path("metadata"), "name"),
                        pool -> pool.at("/spec/template/spec/startupTaints")
                                .valueStream()
                                .anyMatch(taint -> Json.text(taint, "key").equals(gate.taint()))));
        // A pool's settings may have changed, so its newest node says most about its next one.
        Map<String, NodePlan> newest = plans.stream()
                .filter(GateCheck::getsATaint)
                .collect(toMap(
                        FleetTrial::poolOf,
                        plan -> plan,
                        BinaryOperator.maxBy(comparing(plan -> plan.node().created())),
                        TreeMap::new));
        Map<String, List<String>> poolsByRemedy = new TreeMap<>();
        newest.forEach((pool, plan) -> {
            NodeState node = plan.node();
            boolean isGated = (isInjected && !Platform.isInBuiltInPoolOfAutoMode(node))
                    || gate.isOn(node)
                    || node.ledger().histories().values().stream().anyMatch(History::cameGated)
                    || listsGate.getOrDefault(node.get(KARPENTER_POOL), false);
            if (!isGated) {
                poolsByRemedy
                        .computeIfAbsent(remedy(node), _ -> new ArrayList<>())
                        .add(pool);
            }
        });
        List<Check.Finding> findings = new ArrayList<>();
        poolsByRemedy.forEach((remedy, pools) ->
                findings.addAll(Check.warn("the rules set a taint in " + Text.countAndName(pools, "pool")
                        + ", and nothing shows that new nodes there come with the gate, so a pod can land first and stay; once Rolecall runs, "
                        + remedy)));
        List<String> unaware = plans.stream()
                .map(NodePlan::node)
                .filter(node -> isInjected && !Platform.isInBuiltInPoolOfAutoMode(node))
                .flatMap(node -> Stream.ofNullable(node.get(KARPENTER_POOL)))
                .filter(pool -> !listsGate.getOrDefault(pool, false))
                .distinct()
                .sorted()
                .toList();
        if (!unaware.isEmpty()) {
            findings.addAll(
                    Check.warn("injectGate gates the nodes of Karpenter's " + Text.countAndName(unaware, "NodePool")
                            + ", and Karpenter launches more nodes unless it expects that; list " + gate.taint()
                            + " in startupTaints"));
        }
        return findings.isEmpty() && !newest.isEmpty()
                ? Check.pass("new nodes come with the gate wherever the rules set a taint")
                : findings;
    }

    private static boolean getsATaint(NodePlan plan) {
        return plan.plan().wanted().claims().values().stream()
                .anyMatch(claim -> claim.kind() != Claim.Kind.ABSENT
                        && claim.key()
                                .asTaint()
                                .filter(taint -> taint.effect() != Effect.PREFER_NO_SCHEDULE)
                                .isPresent());
    }

    private String remedy(NodeState node) {
        String taint = gate.taint() + "=true:NoSchedule";
        if (Platform.isInBuiltInPoolOfAutoMode(node)) {
            return "move that work to a NodePool of your own, since the built-in ones of EKS Auto Mode can have no gate";
        } else if (Platform.KARPENTER.shows(node)) {
            return "list " + taint + " in the NodePool's startupTaints, which replaces its nodes";
        } else if (Platform.EKS.shows(node)) {
            return "add " + taint + " to the node group's taints";
        } else if (Platform.AKS.shows(node)) {
            return "give " + taint + " to az aks update --node-init-taints, which leaves System pools out";
        } else if (Platform.GKE.shows(node)) {
            return "add " + taint + " to the pool's --node-taints";
        } else if (Platform.OPENSHIFT.shows(node)) {
            return "set injectGate: true, or put the taint itself in the MachineSet";
        } else if (Platform.K3S_OR_RKE2.shows(node)) {
            return "add " + taint + " to node-taint in the node's config.yaml";
        }
        return "give the kubelet --register-with-taints=" + taint + ", or set injectGate: true";
    }
}
