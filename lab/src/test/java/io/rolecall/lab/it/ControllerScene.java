package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.json.Json;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The base of the tests of the packaged controller. Each has a release in controller mode, and so a Lease, of its own. */
abstract class ControllerScene extends FleetScene {
    static final String QUICK_GPU_RULES = GPU_RULES + "refresh: {api: 1s}\n";
    static final String LEADER = "rolecall_controller_leader";
    static final String CLOUD_READS = "rolecall_cloud_reads_total{source=\"tags\"}";
    static final String UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule";
    static final String CLOUD_ERRORS = "rolecall_cloud_errors_total{source=\"tags\"}";
    private static final String UNCHECKED = "yet to check";

    private Release controllerRelease;

    /** Installs the chart with a policy for these rules. Without this, a test gets the default permit. */
    Release install(String rules, String... flags) {
        controllerRelease = own(Release.ofController(release.cluster(), unique("controller"), rules, flags));
        return controllerRelease;
    }

    Release installed() {
        return controllerRelease != null ? controllerRelease : install(GPU_RULES);
    }

    /** A controller for this test's Nodes alone, with its own account's token. */
    Launch controller(String rules) {
        return controller(rules, installed().unbound());
    }

    Launch controller(String rules, Access access) {
        return Launch.awayFrom(aws)
                .withAwsKeys()
                .asController(access)
                .heap(160)
                .rules(rules)
                .flags(selector);
    }

    RunningAgent run(Launch launch) {
        return own(launch.startController()).awaitReady();
    }

    static void awaitRight(RunningAgent controller, LabNode target, String role) {
        controller.await(
                target.name() + " has the role " + role + " and no gate",
                () -> target.hasRole(role) && !target.isGated());
    }

    static void awaitProblem(RunningAgent controller, LabNode target, String part) {
        controller.await(
                target.name() + " has a problem with: " + part,
                () -> target.problems().stream().anyMatch(problem -> problem.contains(part)));
    }

    /** Runs {@code status} for this test's Nodes and its controller. */
    Shell.Result status(String... flags) {
        return laptop().flags(flags)
                .run(
                        "status",
                        selector,
                        "--installed",
                        "--namespace",
                        installed().namespace());
    }

    /** Waits for a problem, which need not be on the Node's own record, and checks that {@code status} shows it. */
    void awaitReported(RunningAgent controller, LabNode target, String part) {
        controller.await(
                "the Node or the leader's report shows that " + target.name() + " has a problem with: " + part,
                () -> target.problems().toString().contains(part)
                        || leadersProblems()
                                .filter(problems -> problems.contains(part) && !problems.contains(UNCHECKED))
                                .isPresent());
        assertThat(entry(json(status("-o", "json")), target).path("problems").toString())
                .contains(part);
    }

    /** Waits until the controller has nothing more to do or to report. */
    void awaitSettled(RunningAgent controller) {
        controller.await(
                "the controller is settled",
                () -> controller.metric(LEADER) == 1 && leadersProblems().equals(Optional.of("[]")));
    }

    void awaitAllRight(RunningAgent controller) {
        controller.await(
                "the controller finds every Node right",
                () -> controller.metric("rolecall_controller_unsettled_nodes") == 0
                        && controller.metric("rolecall_problems") == 0);
        awaitSettled(controller);
        status("--exit-code").check();
    }

    /** Waits for a report that was made after this call, with no Node left to check. The first renewal may have been on its way. */
    void awaitNextReport(RunningAgent controller) {
        Set<JsonNode> renewals = new HashSet<>();
        controller.await("the leader has reported again", () -> {
            renewals.add(lease().at("/spec/renewTime"));
            return renewals.size() > 2
                    && leadersProblems()
                            .filter(problems -> !problems.contains(UNCHECKED))
                            .isPresent();
        });
    }

    /** The problems that the leader has written on its Lease, as JSON. It is empty until the present leader has written them. */
    private Optional<String> leadersProblems() {
        JsonNode lease = lease();
        return Json.parseObject(
                        lease.at("/metadata/annotations/rolecall.io~1report").asString(""))
                .map(report -> report.path("problems").toString());
    }

    private JsonNode lease() {
        return admin().get(
                        "/apis/coordination.k8s.io/v1/namespaces/" + installed().namespace() + "/leases")
                .at("/items/0");
    }

    /** Waits until a counter has risen by this much, which shows that the controller has had its chance to act. */
    static void awaitMore(RunningAgent controller, String series, int count) {
        double before = controller.metric(series);
        controller.await(count + " more of " + series, () -> controller.metric(series) >= before + count);
    }

    Ec2Instance instanceOf(LabNode target) {
        return aws.instances.values().stream()
                .filter(instance -> instance.privateName.equals(target.name()))
                .findFirst()
                .orElseThrow();
    }

    long storedWrites(LabNode target) {
        return release.cluster().audit().writesTo(target.name()).stream()
                .filter(write -> write.status() == 200)
                .count();
    }
}
