package io.rolecall.doctor;

import io.rolecall.cloud.detect.Clouds;
import io.rolecall.core.Internal;
import io.rolecall.core.Text;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Inspector;
import io.rolecall.preview.Fleet;
import io.rolecall.support.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs every check, in the order in which an installation would meet the trouble. */
@Internal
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
        ServerChecks server = new ServerChecks(inspector, setup);
        if (doctor.check("version", server::version)) {
            doctor.check("admission-apis", server::apis);
            doctor.examineFleet(setup, inspector, clouds, progress);
        }
        return doctor.checks;
    }

    private void examineFleet(Setup setup, Inspector inspector, Clouds clouds, Progress progress) throws IOException {
        Basis<List<NodeState>> nodes = read("nodes", "list the Nodes", () -> readableNodes(inspector.api(), progress));
        PodChecks pods = new PodChecks(inspector, setup);
        PodAdmission admission = new PodAdmission(inspector, setup);
        int wanted = setup.isController()
                ? setup.replicas()
                : nodes.value().map(all -> pods.hosts(all).size()).orElse(1);
        check("pod-admission", () -> admission.admission(wanted));
        check("quota", nodes.probe(_ -> admission.quota(wanted)));
        check("placement", nodes.probe(pods::placement));
        check("port", nodes.probe(pods::port));
        setup.installed().ifPresent(installed -> {
            check("pods", nodes.probe(all -> pods.running(installed, all)));
            if (installed.isController() && !installed.dryRun()) {
                check("leader", pods::leader);
            }
            check("policies", nodes.probe(all -> new PolicyChecks(inspector, setup).run(pods.hosts(all))));
        });
        Basis<FleetTrial> trial = nodes.value().isEmpty()
                ? Basis.lacking(nodes.whyNot())
                : trial(
                        setup,
                        () -> FleetTrial.run(
                                inspector.api(), setup, nodes.value().orElseThrow(), clouds, progress));
        check("node-identity", trial.probe(found -> new IdentityCheck(setup, found).run()));
        check("plan", trial.probe(found -> found.judge(setup.rules().rules())));
        check("changes", trial.probe(found -> new ChangesCheck(inspector, setup, found).run()));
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
        Fleet fleet = Fleet.list(cluster, "", progress);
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
            if (e.status() == 403) {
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
            findings = e.status() == 403
                    ? Check.skip(e.reason())
                    : Check.fail(e.reason()
                            + (reached ? "; see to that, and run doctor again" : "; check --kubeconfig and --context"));
        }
        findings.forEach(finding -> checks.add(new Check(name, finding.result(), Text.printable(finding.message()))));
        return reached;
    }
}
