package io.rolecall.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Digests;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import io.rolecall.kube.lease.ControllerLease;
import io.rolecall.kube.lease.LeaderReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** How Rolecall is installed in a cluster, as {@link Surveyor} has read it. It makes no request, so every answer is of the same moment. */
public final class ClusterSurvey {
    private static final String MAY_SEEM_RIGHT = " a Node that Rolecall cannot write to may be shown as right";

    /**
     * All that has been read.
     *
     * @param askedAbout the name of the one installation that the command is about; empty if it is about them all
     * @param installations every one that the caller can see
     * @param nodesBySelector the names of the Nodes that each controller's selector matches
     * @param leases empty if the caller may not list them
     */
    public record Readings(
            Optional<String> askedAbout,
            List<Installation> installations,
            Map<String, Set<String>> nodesBySelector,
            PodListing pods,
            Optional<List<ControllerLease>> leases) {
        Readings withPods(PodListing more) {
            return new Readings(askedAbout, installations, nodesBySelector, more, leases);
        }

        Readings withLeases(Optional<List<ControllerLease>> later) {
            return new Readings(askedAbout, installations, nodesBySelector, pods, later);
        }
    }

    private final Readings read;
    private final List<Installation> installations;
    private final List<ControllerLease> leases;
    private final boolean isControllerAtWork;
    private final Coverage coverage;
    private final Map<String, List<RolecallPod>> agentsByNode;
    private final List<Predicate<String>> rollouts;
    private final List<Function<String, Optional<String>>> otherVersions;

    public ClusterSurvey(Readings read) {
        this.read = read;
        installations = named(read.installations, read.askedAbout);
        leases = read.leases.orElse(List.of()).stream()
                .filter(this::isAskedAbout)
                .toList();
        // A ready pod may be only the standby. So it counts just where the Lease cannot tell: in a dry run, which
        // takes no Lease, and when these credentials may not read Leases.
        isControllerAtWork = leases.stream().anyMatch(ControllerLease::hasLeader)
                || installations.stream()
                        .anyMatch(each -> each.readyReplicas() > 0 && (each.isDryRun() || read.leases.isEmpty()));
        Coverage installed = Coverage.of(installations, read.nodesBySelector);
        coverage = isControllerAtWork ? installed.asController() : installed;
        agentsByNode = read.pods.pods().stream()
                .filter(pod -> read.pods.coversCluster() && !pod.isController() && pod.isScheduled())
                .filter(pod -> read.askedAbout.map(pod.installation()::equals).orElse(true))
                .collect(groupingBy(RolecallPod::node));
        rollouts = installations.stream().map(this::nodesWithEarlierRules).toList();
        otherVersions = installations.stream().map(this::otherVersionByNode).toList();
    }

    static List<Installation> named(List<Installation> all, Optional<String> name) {
        return all.stream()
                .filter(each -> name.map(each.name()::equals).orElse(true))
                .toList();
    }

    /** A Lease counts even with no Deployment, since a controller may run from a laptop. */
    private boolean isAskedAbout(ControllerLease lease) {
        return installations.isEmpty()
                ? read.askedAbout.map(lease::isNamedFor).orElse(true)
                : installations.stream()
                        .anyMatch(each -> each.isController()
                                && each.namespace().equals(lease.namespace())
                                && ControllerLease.nameFor(each.namespace(), each.name())
                                        .equals(lease.name()));
    }

    private Predicate<String> nodesWithEarlierRules(Installation installation) {
        String current = Digests.of(installation.rules());
        List<RolecallPod> behind = read.pods.of(installation).orElse(List.of()).stream()
                .filter(pod -> !pod.rulesDigest().isEmpty()
                        && !pod.rulesDigest().equals(current)
                        && pod.state() != RolecallPod.State.DOWN)
                .toList();
        if (!installation.isController() || behind.isEmpty()) {
            return behind.stream()
                    .filter(RolecallPod::isScheduled)
                    .map(RolecallPod::node)
                    .collect(toSet())::contains;
        }
        return name -> isSelectedBy(installation, name);
    }

    /** Any of a controller's pods may be the leader, so what is true of one concerns all these Nodes. */
    private boolean isSelectedBy(Installation controller, String nodeName) {
        Set<String> selected = read.nodesBySelector.get(controller.selector());
        return selected == null || selected.contains(nodeName);
    }

    private Function<String, Optional<String>> otherVersionByNode(Installation installation) {
        Map<String, String> others = read.pods.versions(installation).othersByNode();
        Function<String, String> describe = version ->
                "a pod of version " + version + " serves it, and the chart is " + installation.chartVersion();
        if (installation.isController()) {
            Optional<String> any = others.values().stream().findFirst().map(describe);
            return name -> isSelectedBy(installation, name) ? any : Optional.empty();
        }
        return name -> Optional.ofNullable(others.get(name)).map(describe);
    }

    public Readings readings() {
        return read;
    }

    /** The installations that the command is about. */
    public List<Installation> installations() {
        return installations;
    }

    /** Whether something on a Node's record that names this owner is the command's concern. */
    public boolean covers(String owner) {
        return read.askedAbout.map(name -> Ledger.belongsTo(name, owner)).orElse(true);
    }

    public Coverage coverage() {
        return coverage;
    }

    public boolean isControllerMode() {
        return coverage.controller();
    }

    public boolean isControllerAtWork() {
        return isControllerAtWork;
    }

    /** Why Rolecall does not serve the Node, if it does not. */
    public Optional<String> whyNotServed(NodeState node, Gate gate) {
        // A kubelet can give its Node the labels of a kind that is not served, so what Rolecall is seen to do there
        // comes first.
        boolean isSeenToBeServed = isControllerMode()
                ? coverage.selects(node)
                        && (gate.isOn(node) || reports().stream().anyMatch(report -> report.singlesOut(node.name())))
                : presenceOn(node.name()) == Presence.AT_WORK;
        return isSeenToBeServed ? Optional.empty() : coverage.whyNotServed(node);
    }

    public Presence presenceOn(String nodeName) {
        if (isControllerMode()) {
            return Presence.of(isControllerAtWork);
        }
        RolecallPod.State agent = agentOn(nodeName).orElse(RolecallPod.State.DOWN);
        return agentsByNode.isEmpty() || agent == RolecallPod.State.UNREPORTED
                ? Presence.UNKNOWN
                : Presence.of(agent != RolecallPod.State.DOWN);
    }

    /** How far the furthest of a node's agents has got; empty if it has none that can be seen. */
    public Optional<RolecallPod.State> agentOn(String nodeName) {
        return agentsByNode.getOrDefault(nodeName, List.of()).stream()
                .map(RolecallPod::state)
                .max(Comparator.naturalOrder());
    }

    /** Whether every installation that the command is about only logs what it would change. */
    public boolean isDryRun() {
        return !installations.isEmpty() && installations.stream().allMatch(Installation::isDryRun);
    }

    /** During a rollout a node's own agent may differ from its installation. */
    public boolean isDryRunOn(String nodeName) {
        List<RolecallPod> agents = agentsByNode.get(nodeName);
        return (agents == null || isControllerMode())
                ? isDryRun()
                : agents.stream().allMatch(RolecallPod::isDryRun);
    }

    /** Whether a pod with earlier rules than the installed ones still serves the Node, as after an upgrade or a rollback. */
    public boolean hasEarlierRulesOn(String nodeName) {
        return rollouts.stream().anyMatch(rollout -> rollout.test(nodeName));
    }

    /** A clause that names the two versions, if a pod of another version than the chart's serves the Node. */
    public Optional<String> otherVersionOn(String nodeName) {
        return otherVersions.stream()
                .flatMap(byNode -> byNode.apply(nodeName).stream())
                .findFirst();
    }

    /** What the controllers at work know that the Nodes do not show. */
    public List<LeaderReport> reports() {
        return leases.stream().flatMap(lease -> lease.report().stream()).toList();
    }

    /** Whether a controller in this namespace holds its Lease. */
    public boolean hasLeaderIn(String namespace) {
        return leases.stream().anyMatch(lease -> lease.namespace().equals(namespace) && lease.hasLeader());
    }

    /** What a person should know before they trust these answers. */
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>();
        if (isControllerMode() && read.installations.stream().anyMatch(each -> !each.isController())) {
            caveats.add(
                    "warning: the cluster has agents beside the controller, so root on a node can still claim whatever their permit allows");
        }
        if (!isControllerMode() && agentsByNode.isEmpty()) {
            caveats.add((read.pods.coversCluster()
                            ? "there is no agent's pod in this cluster"
                            : "these credentials may not list pods")
                    + ", so only the state annotation tells where an agent has been, and" + MAY_SEEM_RIGHT);
        }
        if (isControllerMode() && read.leases.isEmpty()) {
            caveats.add("these credentials may not list Leases, so" + MAY_SEEM_RIGHT);
        }
        caveats.addAll(caveatsOnRollouts());
        installations.forEach(each -> read.pods.versions(each).doubt().ifPresent(caveats::add));
        return caveats;
    }

    public List<String> caveatsOnRollouts() {
        return installations.stream()
                .filter(each -> read.pods.of(each).isEmpty())
                .map(each -> "these credentials may not list the pods in " + each.namespace()
                        + ", so a rollout of other rules would not be seen")
                .toList();
    }
}
