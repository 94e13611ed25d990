package io.rolecall.status;

import io.rolecall.core.Internal;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.rules.Gate;
import io.rolecall.fleet.ControllerPresence;
import io.rolecall.fleet.Coverage;
import io.rolecall.fleet.Forbidden;
import io.rolecall.fleet.PodTrouble;
import io.rolecall.fleet.Rollout;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations;
import io.rolecall.kube.Installations.Installation;
import io.rolecall.kube.LeaderReport;
import io.rolecall.kube.Leases;
import io.rolecall.kube.Pods;
import io.rolecall.support.Sleep;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What {@code status} knows of the cluster, apart from its Nodes.
 *
 * @param pods the agents by their nodes. It is empty if none can be seen anywhere, and then the state annotation is the only sign.
 * @param installation the one installation that is asked about, if any
 * @param dryRun whether every installation that is asked about is a dry run
 * @param reports what the controllers at work know that the Nodes do not show
 * @param installed the installations that are asked about, as far as they can be seen
 * @param podTrouble what is wrong with the pod that serves a node. It is known only for a dry run, which leaves no record on the Node.
 */
@Internal
public record StatusScope(
        Gate gate,
        Map<String, Pods.Agents> pods,
        ControllerPresence controller,
        Coverage coverage,
        Optional<String> installation,
        boolean dryRun,
        List<LeaderReport> reports,
        List<Installation> installed,
        Rollout rollout,
        Function<String, Optional<PodTrouble.Unready>> podTrouble) {
    /** A controller that has just started needs some seconds to check every Node, and its report is worth that wait. */
    private static final int MAX_READS_OF_REPORTS = 16;

    private static final Duration BETWEEN_READS = Duration.ofMillis(500);
    private static final String MAY_SEEM_RIGHT = " a Node that Rolecall cannot write to may be shown as right";

    /**
     * Reads all but the Nodes.
     *
     * @param gate gives the gate, once the installations that are asked about are known
     * @param found the installation that {@code --installed} found, if that flag was given
     * @param nodes accepts the names of those that are asked about
     * @param notices is told what limits the answer
     */
    public static StatusScope read(
            ApiServer cluster,
            Function<List<Installation>, Gate> gate,
            Optional<String> installation,
            Optional<Installation> found,
            Predicate<String> nodes,
            Consumer<String> notices)
            throws ApiException {
        List<Installation> visible = new Installations(cluster).visible();
        List<Installation> all = visible.isEmpty() ? found.stream().toList() : visible;
        List<Installation> installed = Installations.named(all, installation);
        ControllerPresence controller = ControllerPresence.find(cluster, installed, installation);
        if (controller != ControllerPresence.NONE && all.stream().anyMatch(each -> !each.isController())) {
            notices.accept(
                    "warning: the cluster has agents beside the controller, so root on a node can still claim whatever their permit allows");
        }
        Coverage coverage = Coverage.of(installed, cluster);
        return new StatusScope(
                gate.apply(installed),
                controller == ControllerPresence.NONE ? agents(cluster, installation, notices) : Map.of(),
                controller,
                controller == ControllerPresence.NONE ? coverage : coverage.asController(),
                installation,
                !installed.isEmpty() && installed.stream().allMatch(Installation::dryRun),
                controller == ControllerPresence.NONE ? List.of() : reports(cluster, installed, installation, notices),
                installed,
                Rollout.read(cluster, installed, notices),
                podTrouble(cluster, installed, nodes));
    }

    private static Function<String, Optional<PodTrouble.Unready>> podTrouble(
            ApiServer cluster, List<Installation> installed, Predicate<String> nodes) throws ApiException {
        if (installed.size() != 1 || !installed.getFirst().dryRun()) {
            return _ -> Optional.empty();
        }
        Installation only = installed.getFirst();
        return Forbidden.orEmpty(() -> PodTrouble.read(cluster, only, nodes))
                .<Function<String, Optional<PodTrouble.Unready>>>map(
                        trouble -> only.isController() ? _ -> trouble.ofAll() : trouble.byNode())
                .orElse(_ -> Optional.empty());
    }

    private static List<LeaderReport> reports(
            ApiServer cluster, List<Installation> installed, Optional<String> installation, Consumer<String> notices)
            throws ApiException {
        for (int reads = 1; ; reads++) {
            Map<String, Optional<LeaderReport>> byNamespace = Forbidden.orEmpty(() ->
                            new Leases(cluster).reports(InstantSource.system().instant()))
                    .orElse(null);
            if (byNamespace == null) {
                notices.accept("these credentials may not list Leases, so" + MAY_SEEM_RIGHT);
                return List.of();
            }
            byNamespace
                    .keySet()
                    .removeIf(namespace -> !ControllerPresence.isAskedAbout(namespace, installed, installation));
            List<LeaderReport> reports =
                    byNamespace.values().stream().flatMap(Optional::stream).toList();
            if (reports.size() < byNamespace.size()) {
                notices.accept("the controller is of an earlier version, which makes no report, so" + MAY_SEEM_RIGHT);
                return reports;
            }
            if (reports.stream().noneMatch(LeaderReport::isProvisional)
                    || reads == MAX_READS_OF_REPORTS
                    || !Sleep.completes(BETWEEN_READS)) {
                return reports;
            }
        }
    }

    boolean isControllerMode() {
        return controller != ControllerPresence.NONE;
    }

    boolean covers(String owner) {
        return installation.map(name -> Ledger.belongsTo(name, owner)).orElse(true);
    }

    /** Whether an agent or the controller is at work for this node; empty if that cannot be told. */
    Optional<Boolean> isAtWorkOn(String nodeName) {
        Pods.AgentPod pod = pod(nodeName);
        return switch (controller) {
            case NONE ->
                pods.isEmpty() || pod == Pods.AgentPod.UNREPORTED
                        ? Optional.empty()
                        : Optional.of(pod != Pods.AgentPod.DOWN);
            case STOPPED, WORKING -> Optional.of(controller == ControllerPresence.WORKING);
        };
    }

    Pods.AgentPod pod(String nodeName) {
        return Optional.ofNullable(pods.get(nodeName))
                .map(Pods.Agents::progress)
                .orElse(Pods.AgentPod.DOWN);
    }

    boolean isDryRunOn(String nodeName) {
        return Optional.ofNullable(pods.get(nodeName)).map(Pods.Agents::dryRun).orElse(dryRun);
    }

    private static Map<String, Pods.Agents> agents(
            ApiServer cluster, Optional<String> installation, Consumer<String> notices) throws ApiException {
        Optional<Map<String, Pods.Agents>> pods =
                Forbidden.orEmpty(() -> new Pods(cluster).agentsWithModes(installation));
        if (pods.orElse(Map.of()).isEmpty()) {
            notices.accept((pods.isPresent()
                            ? "there is no agent's pod in this cluster"
                            : "these credentials may not list pods")
                    + ", so only the state annotation tells where an agent has been, and" + MAY_SEEM_RIGHT);
        }
        return pods.orElse(Map.of());
    }
}
