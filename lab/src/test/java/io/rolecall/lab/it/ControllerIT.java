package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The controller at its ordinary work. */
class ControllerIT extends ControllerScene {
    @Quick
    @Test
    void eachNodeTakesOneWriteAndNoMoreAtRestAndDriftAndTagsAreFollowed() {
        LabNode early = machine("gpu", GATE);
        LabNode unselected = new LabNode(admin(), unique("other")).register();
        RunningAgent controller = run(controller(QUICK_GPU_RULES));
        LabNode late = machine("worker", GATE, "other:NoExecute");
        awaitRight(controller, early, "gpu");
        awaitRight(controller, late, "worker");
        admin().send("PATCH", early.path() + "/status", "{\"status\": {\"nodeInfo\": {\"osImage\": \"a heartbeat\"}}}")
                .check();
        awaitMore(controller, CLOUD_READS, 2);

        assertThat(early.taints()).containsExactly(GPU_TAINT);
        assertThat(late.taints()).containsExactly("other:NoExecute");
        assertThat(List.of(early, late))
                .allMatch(each -> storedWrites(each) == 1 && each.changeEvents().size() == 1);
        assertThat(unselected.isGated()).isTrue();
        assertThat(controller.log()).contains(early.name() + ": add taint " + GPU_TAINT);
        assertThat(controller.probe("/metrics").body())
                .contains("rolecall_controller_nodes 2.0", "rolecall_gated 0.0")
                .doesNotContain("ip-10");

        early.label(ROLE + "gpu", null);
        awaitRight(controller, early, "gpu");
        instanceOf(early).tags.put("node-role", "worker");
        controller.await(
                "the edited tag is followed",
                () -> early.hasRole("worker") && early.taints().isEmpty());
        assertThat(controller.child().terminate().exit()).isZero();
    }

    @Test
    void rulesThatNeedNoCloudNeverCallItAndReachWindowsButNotVirtualNodes() {
        LabNode windows = machine("gpu");
        windows.label("kubernetes.io/os", "windows");
        LabNode virtual = member(unique("virtual"), "");
        virtual.label("type", "virtual-kubelet");

        controller("version: 1\nrules: [{name: all, roles: member}]")
                .run("controller", "--once")
                .check();

        assertThat(List.of(windows, virtual))
                .filteredOn(each -> each.hasRole("member"))
                .containsExactly(windows);
        assertThat(aws.calls()).isEmpty();
    }

    @Test
    void aDryRunWritesNothingNotEvenTheLease() {
        machine("gpu", GATE);
        ApiProxy proxy = own(new ApiProxy(admin().access()));

        Shell.Result result =
                controller(GPU_RULES, installed().unbound().through(proxy)).run("controller", "--once", "--dry-run");

        assertThat(result.exit()).isZero();
        assertThat(result.err()).contains("dry run: would add label " + ROLE + "gpu=");
        assertThat(proxy.calls()).allMatch(call -> call.method().equals("GET"));
    }

    @Test
    void aBadChangeWaitsAndARollbackEndsItWhileRepairsAndNewNodesGoOn() {
        useOwnCluster();
        List<LabNode> gpus = Stream.generate(() -> machine("gpu")).limit(6).toList();
        String rules = GPU_RULES.replace(NO_SAFETY, "");
        controller(rules).run("controller", "--once").check();

        try (RunningAgent controller = run(controller(rules.replace("{roles: gpu}", "{roles: gpus}")))) {
            controller.await("the releases wait", () -> controller.metric("rolecall_withheld_changes") == 6);
            gpus.forEach(each -> each.label(ROLE + "gpu", null));
            gpus.forEach(each -> awaitRight(controller, each, "gpu"));
            awaitRight(controller, machine("worker", GATE), "worker");
            controller.child().terminate();
        }
        controller(rules).run("controller", "--once").check();

        assertThat(gpus)
                .allMatch(each -> each.taints().equals(List.of(GPU_TAINT))
                        && !each.state().contains("waiting"));
    }

    @Test
    void thePolicyConfinesTheControllerToThePermitOnAnyNodeAndItsAbsenceIsReported() {
        LabNode target = machine("gpu");
        Kube token = new Kube(installed().unbound());
        Function<String, Integer> patch =
                body -> token.send("PATCH", target.path(), body).status();

        assertThat(patch.apply("{\"metadata\": {\"labels\": {\"" + ROLE + "any\": \"\"}}}"))
                .isEqualTo(200);
        assertThat(Stream.of(
                                "{\"metadata\": {\"labels\": {\"team\": \"a\"}}}",
                                "{\"metadata\": {\"labels\": {\"" + ROLE + "control-plane\": \"\"}}}",
                                "{\"spec\": {\"taints\": [{\"key\": \"" + ROLE + "any\", \"effect\": \"NoExecute\"}]}}",
                                "{\"spec\": {\"unschedulable\": true}}")
                        .map(patch))
                .containsOnly(403);
        assertThat(token.send(
                                "GET",
                                "/apis/coordination.k8s.io/v1/namespaces/"
                                        + installed().namespace() + "/leases/other",
                                "")
                        .status())
                .isEqualTo(403);

        RunningAgent controller = run(controller(GPU_RULES).flags("--resync", "1s"));
        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/rolecall-"
                + installed().namespace());
        controller.await("it is reported", () -> controller.metric("rolecall_admission_policy_missing") == 1);
        awaitReported(controller, target, "no admission policy confines");
        assertThat(target.problems()).isEmpty();
    }

    /** The heap is what the chart's memory limit gives. Admission is left out, since it would take minutes over so many keys. */
    @NativeOnly
    @Test
    void fiveHundredNodesWithTwoHundredLabelsEachFitTheHeapAlsoAfterARestart() {
        Kube admin = own(new ControlPlane()).admin();
        IntStream.range(0, 500).forEach(i -> admin.create(Kube.NODES, "{\"metadata\": {\"name\": \"n" + i + "\"}}"));
        String labels = IntStream.range(0, 197)
                .mapToObj(i -> "team.example.com/a-label-with-a-long-name-" + i + ": $(nodeName)-" + i)
                .collect(joining(", "));
        Launch launch = Launch.withoutCloud()
                .heap(288)
                .env("KUBECONFIG", admin.kubeconfig().toString())
                .rules("version: 1\npermit: {labels: [team.example.com/*]}\nrules: [{name: many, labels: {" + labels
                        + "}}]")
                .flags("--once", "--no-leader-election", "--no-policy-check");

        launch.run("controller").check();
        launch.run("controller").check();

        assertThat(new LabNode(admin, "n499").labels()).hasSize(197);
    }
}
