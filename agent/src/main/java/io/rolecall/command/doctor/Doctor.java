package io.rolecall.command.doctor;

import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.ListedNodes;
import io.rolecall.cluster.Surveyor;
import io.rolecall.core.Text;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.process.Progress;
import io.rolecall.process.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Runs every check, in the order in which an installation would meet the trouble. */
public final class Doctor {
    private final List<Check> checks = new ArrayList<>();

    private Doctor() {}

    /** Something that several checks rest on. */
    private interface Read<T> {
        T get() throws IOException;
    }

    /** A check that rests on it. */
    private interface ProbeOf<T> {
        List<Check.Finding> run(T basis) throws ApiException;
    }

    /** What came of such a read: its value, or else why the checks that need it are skipped. */
    private record Basis<T>(Optional<T> value, String whyNot) {
        static <T> Basis<T> lacking(String whyNot) {
            return new Basis<>(Optional.empty(), whyNot);
        }

        Check.Probe probe(ProbeOf<T> probe) {
            return () -> value.isPresent() ? probe.run(value.get()) : Check.skip(whyNot);
        }
    }

    public static List<Check> examine(Setup setup, ApiServer cluster, Clouds clouds, Progress progress)
            throws IOException {
        Doctor doctor = new Doctor();
        Inspector inspector = new Inspector(cluster);
        List<String> warnings = new ArrayList<>(setup.rules().warnings());
        setup.rules().safetyWarning().ifPresent(warnings::add);
        doctor.check(
                "rules",
                () -> warnings.isEmpty()
                        ? Check.pass(Text.count(setup.rules().rules().rules().size(), "rule") + ", with no warnings")
                        : warnings.stream()
                                .flatMap(warning -> Check.warn(warning).stream())
                                .toList());
        ServerChecks server = new ServerChecks(setup);
        if (doctor.check("version", () -> server.version(inspector.version()))) {
            doctor.check("admission-apis", () -> server.apis(inspector.apis()));
            doctor.examineFleet(setup, inspector, clouds, progress);
        }
        return doctor.checks;
    }

    private void examineFleet(Setup setup, Inspector inspector, Clouds clouds, Progress progress) throws IOException {
        Basis<List<NodeState>> nodes = read("nodes", "list the Nodes", () -> readableNodes(inspector.api(), progress));
        PodChecks pods = new PodChecks(setup);
        PodAdmission admission = new PodAdmission(inspector, setup);
        int wanted = setup.isController()
                ? setup.replicas()
                : nodes.value().map(all -> pods.hosts(all).size()).orElse(1);
        check("pod-admission", () -> admission.admission(wanted));
        check("quota", nodes.probe(_ -> {
            List<ResourceQuota> quotas = inspector.quotas(setup.namespace());
            return new QuotaCheck(setup)
                    .judge(quotas, wanted, quotas.isEmpty() ? 0 : inspector.countOwnPods(setup.namespace()));
        }));
        check("placement", nodes.probe(pods::placement));
        check(
                "port",
                nodes.probe(all ->
                        pods.port(all, setup.hostNetwork() ? inspector.podsByNode(pods::takesPort) : new TreeMap<>())));
        if (setup.installed().isPresent()) {
            examineInstalled(setup, setup.installed().get(), inspector, nodes);
        } else {
            check("image", () -> ImageCheck.ofValues(setup.values().at("/image"), Version.current()));
        }
        Basis<FleetTrial> trial = nodes.value().isEmpty()
                ? Basis.lacking(nodes.whyNot())
                : trial(
                        setup,
                        () -> FleetTrial.run(
                                inspector.api(), setup, nodes.value().orElseThrow(), clouds, progress));
        check("node-identity", trial.probe(found -> new IdentityCheck(setup, found).run()));
        check(
                "plan",
                trial.probe(found -> found.skippedInAnOutage()
                        .orElseGet(new PlanCheck(setup.rules().rules(), found.plans())::judge)));
        check("changes", trial.probe(found -> new ChangesCheck(inspector, setup, found).run()));
        trial.value().ifPresent(found -> {
            check("gate", () -> gateCheck(setup, inspector).judge(found.plans()));
            check("platform", () -> new PlatformCheck(setup).judge(nodes.value().orElseThrow(), found.plans()));
        });
        check("alerts", new AlertsCheck(inspector, setup)::run);
    }

    private static GateCheck gateCheck(Setup setup, Inspector inspector) throws ApiException {
        boolean isInjected = setup.installed().isEmpty()
                ? setup.isOn("/injectGate")
                : ApiServer.unlessForbidden(() -> inspector.injectsGate(setup.namespace()))
                        .orElse(false);
        return new GateCheck(
                setup.rules().rules().gate(),
                isInjected,
                ApiServer.unlessForbidden(inspector::karpenterPools).orElse(List.of()));
    }

    private void examineInstalled(
            Setup setup, Installation installed, Inspector inspector, Basis<List<NodeState>> nodes) throws IOException {
        Surveyor surveyor = new Surveyor(inspector.api());
        PodChecks pods = new PodChecks(setup);
        Basis<ClusterSurvey> survey = read(
                "survey",
                "list Rolecall's objects",
                () -> surveyor.withVersions(surveyor.survey(Optional.of(installed.name()), Optional.of(installed))));
        check(
                "pods",
                nodes.probe(all -> survey.probe(found -> surveyor.podTrouble(found, installed, _ -> true)
                                .map(trouble -> pods.running(trouble, all))
                                .orElseGet(() ->
                                        Check.skip("these credentials may not list the pods in " + setup.namespace())))
                        .run()));
        check(
                "image",
                survey.probe(found -> ImageCheck.ofPods(found.readings().pods().versions(installed))));
        if (installed.isController() && !installed.isDryRun()) {
            check("leader", survey.probe(pods::leader));
        }
        List<Installation> everyInstallation =
                survey.value().map(found -> found.readings().installations()).orElse(List.of());
        check(
                "policies",
                nodes.probe(all -> new PolicyChecks(inspector, setup, everyInstallation).run(pods.hosts(all))));
    }

    /** Where agents would serve no Node, the check of their placement has said so. */
    private Basis<FleetTrial> trial(Setup setup, Read<FleetTrial> run) throws IOException {
        Basis<FleetTrial> trial = read("selector", "list the Nodes that the selector matches", run);
        if (trial.value().filter(found -> found.plans().isEmpty()).isEmpty()) {
            return trial;
        }
        if (setup.isController()) {
            check("selector", () -> Check.fail("the controller would serve no node; widen controller.selector"));
        }
        return Basis.lacking("no node is served");
    }

    private List<NodeState> readableNodes(ApiServer cluster, Progress progress) throws ApiException {
        ListedNodes fleet = ListedNodes.list(cluster, "", progress);
        if (!fleet.unreadable().isEmpty()) {
            check(
                    "nodes",
                    () -> Check.fail(
                            Text.countAndName(List.copyOf(fleet.unreadable().keySet()), "Node")
                                    + " cannot be read, and so the other checks leave that out; rolecall status says why"));
        }
        return fleet.nodes();
    }

    /** A read that fails, other than for lack of rights, is a failed check of this name. */
    private <T> Basis<T> read(String name, String toDo, Read<T> read) throws IOException {
        try {
            return new Basis<>(Optional.of(read.get()), "");
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Basis.lacking("these credentials may not " + toDo);
            }
            check(name, () -> Check.fail("cannot " + toDo + ": " + e.reason() + "; see to that, and run doctor again"));
            return Basis.lacking("it could not " + toDo);
        }
    }

    /** Tells whether the apiserver could be reached and knew the caller. */
    private boolean check(String name, Check.Probe probe) {
        List<Check.Finding> findings;
        boolean reached = true;
        try {
            findings = probe.run();
        } catch (ApiException e) {
            reached = e.status() != 0 && e.status() != 401;
            findings = e.isForbidden()
                    ? Check.skip(e.reason())
                    : Check.fail(e.reason()
                            + (reached ? "; see to that, and run doctor again" : "; check --kubeconfig and --context"));
        }
        findings.forEach(finding -> checks.add(new Check(name, finding.result(), Text.printable(finding.message()))));
        return reached;
    }
}
