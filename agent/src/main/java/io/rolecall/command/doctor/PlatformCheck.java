package io.rolecall.command.doctor;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.core.Text;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Platform;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.pools.PoolMarkers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The limits of a platform that these rules or values would run into. It says nothing where there is none. */
record PlatformCheck(Setup setup) {
    List<Check.Finding> judge(List<NodeState> nodes, List<NodePlan> plans) {
        return Stream.of(machineConfigPools(plans), zones(plans), tolerations(nodes), gatedForGood(nodes, plans))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Check.Finding> machineConfigPools(List<NodePlan> plans) {
        List<NodePlan> moved = plans.stream()
                .filter(plan -> Platform.OPENSHIFT.shows(plan.node())
                        && !plan.node().roles().equals(plan.transition().after().roles()))
                .toList();
        return moved.isEmpty()
                ? List.of()
                : Check.warn(
                        "the rules change the roles of " + FleetTrial.names(moved)
                                + ", and on OpenShift a role can move a node to another MachineConfigPool, which drains and reboots it; keep the roles that those pools select out of permit");
    }

    private static List<Check.Finding> zones(List<NodePlan> plans) {
        Map<String, Map<String, Set<String>>> rolesByPool = new TreeMap<>();
        for (NodePlan plan : plans) {
            String pool = FleetTrial.poolOf(plan);
            Set<String> roles = rolesByPool
                    .computeIfAbsent(PoolMarkers.steadyName(pool, plan.node()), _ -> new TreeMap<>())
                    .computeIfAbsent(pool, _ -> new TreeSet<>());
            plan.plan().wanted().claims().values().stream()
                    .filter(claim -> claim.kind() != Claim.Kind.ABSENT)
                    .forEach(claim -> Roles.granted(claim.key(), claim.value()).ifPresent(roles::add));
        }
        return rolesByPool.values().stream()
                .filter(alike -> Set.copyOf(alike.values()).size() > 1)
                .flatMap(alike -> Check.warn("the pools " + Text.some(List.copyOf(alike.keySet()))
                                + " differ only by a zone or a generated ending, but get different roles, "
                                + "so the Cluster Autoscaler would not balance them; give them the same roles")
                        .stream())
                .toList();
    }

    /** Both platforms merge a pod's tolerations, and that drops the timed ones which move the controller off a failed node. */
    private List<Check.Finding> tolerations(List<NodeState> nodes) {
        boolean toleratesAll = setup.installed().isEmpty()
                ? setup.isOn("/controller/tolerateEveryNoExecute")
                : setup.pod().spec().getTolerations().stream()
                        .anyMatch(each -> each.getKey() == null && "NoExecute".equals(each.getEffect()));
        return setup.isController()
                        && toleratesAll
                        && nodes.stream().anyMatch(node -> Platform.AKS.shows(node) || Platform.OPENSHIFT.shows(node))
                ? Check.warn(
                        "on AKS and OpenShift the controller's pods would stay on a node that has failed; set controller.tolerateEveryNoExecute to false")
                : List.of();
    }

    private List<Check.Finding> gatedForGood(List<NodeState> nodes, List<NodePlan> plans) {
        Set<String> served = NodePlan.names(plans);
        List<String> stuck = nodes.stream()
                .filter(node -> UnsupportedNodeKind.of(node).isPresent()
                        && !served.contains(node.name())
                        && setup.rules().rules().gate().isOn(node))
                .map(NodeState::name)
                .toList();
        return stuck.isEmpty()
                ? List.of()
                : Check.warn("nothing will lift the gate of " + Text.nodes(stuck)
                        + ", since Rolecall does not serve that kind of node; take the gate out of that pool");
    }
}
