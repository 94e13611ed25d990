package io.rolecall.command.doctor;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.TCPSocketAction;
import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.Coverage;
import io.rolecall.cluster.PodTrouble;
import io.rolecall.core.Text;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.scheduling.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether the installation's pods have somewhere to run, and whether they do run. */
record PodChecks(Setup setup) {
    private static final int MAX_FINDINGS = 10;

    /** The Nodes that the pods may be put on, whatever their taints. */
    List<NodeState> hosts(List<NodeState> nodes) {
        Workload placement = setup.pod().placement();
        return nodes.stream()
                .filter(node -> Coverage.maySelect(placement, node))
                .toList();
    }

    List<Check.Finding> placement(List<NodeState> nodes) {
        List<NodeState> hosts = hosts(nodes);
        if (hosts.isEmpty()) {
            return Check.fail("the pods' nodeSelector and affinity match none of the "
                    + Text.count(nodes.size(), "node") + "; widen them");
        }
        Workload placement = setup.pod().placement();
        List<String> barred = hosts.stream()
                .filter(node -> node.values().entrySet().stream()
                        .anyMatch(each -> each.getKey()
                                .asTaint()
                                .filter(taint ->
                                        !isAlwaysTolerated(taint) && !placement.tolerates(taint, each.getValue()))
                                .isPresent()))
                .map(NodeState::name)
                .toList();
        if (setup.isController()) {
            int free = hosts.size() - barred.size();
            return free >= setup.replicas()
                    ? Check.pass(Text.count(free, "node") + " could run the controller")
                    : Check.warn(
                            "each of the " + setup.replicas() + " replicas needs a node of its own, and only " + free
                                    + " can run one; "
                                    + (barred.isEmpty()
                                            ? "lower controller.replicas"
                                            : "add the taints of " + Text.nodes(barred)
                                                    + " to controller.tolerations, unless the rules set them"));
        }
        return barred.isEmpty()
                ? Check.pass("an agent can run on " + hosts.size() + " of " + Text.count(nodes.size(), "node"))
                : Check.warn("the agent does not tolerate the taints of " + Text.nodes(barred)
                        + "; add them to tolerations");
    }

    /** Kubernetes' own taints pass, and the chart has the controller tolerate the gate and every taint that evicts. */
    private boolean isAlwaysTolerated(Key.Taint taint) {
        return taint.effect() == Effect.PREFER_NO_SCHEDULE
                || taint.name().startsWith("node.kubernetes.io/")
                || (setup.isController()
                        && (taint.effect() == Effect.NO_EXECUTE
                                || setup.rules().rules().gate().is(taint)));
    }

    /** {@code podsOnPort} has, for each node, a pod there that {@linkplain #takesPort takes the port}. */
    List<Check.Finding> port(List<NodeState> nodes, NavigableMap<String, String> podsOnPort) {
        if (!setup.hostNetwork()) {
            return Check.pass("the pods have a network of their own");
        }
        Set<String> hosts = hosts(nodes).stream().map(NodeState::name).collect(toSet());
        NavigableMap<String, String> holders = new TreeMap<>(podsOnPort);
        holders.keySet().retainAll(hosts);
        if (holders.isEmpty()) {
            return Check.pass("no other pod shows that it uses port " + setup.port() + " of its node");
        }
        String message = "port " + setup.port() + " is taken on "
                + Text.nodes(List.copyOf(holders.keySet())) + ", by pods such as "
                + holders.get(holders.firstKey()) + "; choose another with the value port";
        return setup.isController() && holders.size() < hosts.size() ? Check.warn(message) : Check.fail(message);
    }

    /** Whether someone else's pod has the port of Rolecall's on its node. */
    boolean takesPort(Pod pod) {
        boolean isOwn = pod.getMetadata().getNamespace().equals(setup.namespace())
                && "rolecall".equals(pod.getMetadata().getLabels().get("app.kubernetes.io/name"));
        boolean onHost = Boolean.TRUE.equals(pod.getSpec().getHostNetwork());
        return !isOwn
                && pod.getSpec().getContainers().stream()
                        .flatMap(container -> hostPorts(container, onHost))
                        .anyMatch(port -> port == setup.port());
    }

    /** A pod on the host's network need not declare its ports, so those of its probes count too. */
    private static Stream<Integer> hostPorts(Container container, boolean onHost) {
        Stream<Integer> declared = container.getPorts().stream()
                .filter(port -> requireNonNullElse(port.getProtocol(), "TCP").equals("TCP"))
                .flatMap(port -> Stream.ofNullable(onHost ? port.getContainerPort() : port.getHostPort()));
        Stream<Integer> probed = Stream.of(container.getReadinessProbe(), container.getLivenessProbe())
                .filter(Objects::nonNull)
                .flatMap(probe -> Stream.concat(
                        Stream.ofNullable(probe.getHttpGet()).map(HTTPGetAction::getPort),
                        Stream.ofNullable(probe.getTcpSocket()).map(TCPSocketAction::getPort)))
                .flatMap(port -> Stream.ofNullable(port.getIntVal()));
        return onHost ? Stream.concat(declared, probed) : declared;
    }

    /** A controller's pod is ready whether or not any pod leads. */
    List<Check.Finding> leader(ClusterSurvey survey) {
        if (survey.readings().leases().isEmpty()) {
            return Check.skip("these credentials may not list Leases");
        }
        return survey.hasLeaderIn(setup.namespace())
                ? Check.pass("a pod holds the Lease")
                : Check.fail("no pod holds the Lease, so no Node is served; kubectl -n " + setup.namespace()
                        + " logs deployment/rolecall-controller says why");
    }

    List<Check.Finding> running(PodTrouble trouble, List<NodeState> nodes) {
        Map<String, List<String>> nodesByReason = new LinkedHashMap<>();
        if (setup.isController()) {
            trouble.unready()
                    .forEach(pod -> nodesByReason
                            .computeIfAbsent(pod.why(), _ -> new ArrayList<>())
                            .add(pod.node()));
            boolean tooFew =
                    trouble.readyNodes().size() + trouble.unready().size() < setup.replicas() || setup.replicas() == 0;
            String message = trouble.readyNodes().size() + " of the controller's " + Text.count(setup.replicas(), "pod")
                    + " ready"
                    + Stream.concat(
                                    nodesByReason.keySet().stream(),
                                    tooFew ? Stream.of(trouble.whyMissing()) : Stream.empty())
                            .map(why -> "; " + why)
                            .collect(joining());
            return trouble.readyNodes().isEmpty()
                    ? Check.fail(message)
                    : trouble.readyNodes().size() < setup.replicas() ? Check.warn(message) : Check.pass(message);
        }
        List<NodeState> hosts = hosts(nodes);
        Function<String, Optional<PodTrouble.Unready>> byNode = trouble.byNode();
        hosts.forEach(node -> byNode.apply(node.name())
                .ifPresent(pod -> nodesByReason
                        .computeIfAbsent(pod.why(), _ -> new ArrayList<>())
                        .add(node.name())));
        if (nodesByReason.isEmpty()) {
            return hosts.isEmpty()
                    ? Check.skip("there is no node to run one")
                    : Check.pass("an agent is ready on each of " + Text.count(hosts.size(), "node"));
        }
        return nodesByReason.entrySet().stream()
                .sorted(Comparator.comparingInt(each -> -each.getValue().size()))
                .limit(MAX_FINDINGS)
                .flatMap(each -> Check.fail("on " + Text.nodes(each.getValue()) + ", " + each.getKey()).stream())
                .toList();
    }
}
