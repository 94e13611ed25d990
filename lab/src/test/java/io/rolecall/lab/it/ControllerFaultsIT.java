package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The faults that the agent rides out, put in the controller's way. */
class ControllerFaultsIT extends ControllerScene {
    private ApiProxy proxy;

    private Launch throughProxy(String rules) {
        proxy = own(new ApiProxy(admin().access()));
        return controller(rules, installed().unbound().through(proxy));
    }

    private static boolean isNodeWrite(Call call) {
        return ApiProxy.isWrite(call) && call.path().startsWith(Kube.NODES);
    }

    private static boolean isList(Call call) {
        return call.path().equals(Kube.NODES) && !call.parameter("limit").isEmpty();
    }

    @Test
    void theControllerStartsBeforeTheApiserverAndOutlastsItsGoingAway() {
        ControlPlane cluster = useOwnCluster();
        LabNode target = machine("gpu", GATE);
        Launch launch = controller(QUICK_GPU_RULES);
        cluster.killApiserver();
        RunningAgent controller = own(launch.startController());
        controller.await(
                "it says why it is not ready",
                () -> controller.probe("/readyz").body().contains("cannot connect"));
        cluster.startApiserver();
        awaitRight(controller, target, "gpu");

        cluster.killApiserver();
        instanceOf(target).tags.put("node-role", "worker");
        controller.await("it has lost the Lease", () -> controller.metric(LEADER) == 0);
        assertThat(controller.probe("/healthz").status()).isEqualTo(200);
        cluster.startApiserver();

        awaitRight(controller, target, "worker");
    }

    @Test
    void theControllersWatchIsResumedWithoutAListUntilItGoesSilent() {
        LabNode target = machine("gpu");
        LabNode doomed = machine("gpu");
        RunningAgent controller = run(throughProxy(GPU_RULES).flags("--resync", "2s"));
        awaitRight(controller, target, "gpu");
        controller.await(
                "three watches have begun", () -> proxy.calls(ApiProxy::isWatch).size() >= 3);
        assertThat(proxy.calls(ControllerFaultsIT::isList)).hasSize(1);

        proxy.fail(ApiProxy::isWatch, FakeServer.ALWAYS, Reply.hang());
        proxy.silenceWatches();
        target.label(ROLE + "gpu", null);
        admin().delete(doomed.path());

        awaitRight(controller, target, "gpu");
        controller.await("the deleted Node is forgotten", () -> controller.metric("rolecall_controller_nodes") == 1);
    }

    @Test
    void theControllerListsAgainAfterAWatchHasExpired() {
        Launch launch = throughProxy(GPU_RULES);
        proxy.fail(
                ApiProxy::isWatch,
                1,
                Reply.text("{\"type\": \"ERROR\", \"object\": {\"code\": 410, \"message\": \"too old\"}}\n"));
        RunningAgent controller = run(launch);

        awaitRight(controller, machine("gpu", GATE), "gpu");

        assertThat(proxy.calls(ControllerFaultsIT::isList)).hasSize(2);
        assertThat(controller.metric("rolecall_apiserver_errors_total")).isZero();
    }

    @Test
    void theControllerMakesNoSecondWriteAfterALostReplyAndKeepsARacingWritersTaint() {
        LabNode target = machine("gpu", GATE, "old:NoSchedule");
        Launch launch = throughProxy(GPU_RULES);
        proxy.inject(ControllerFaultsIT::isNodeWrite, 1, right -> {
            target.removeTaint("old:NoSchedule");
            target.addTaint("new:NoSchedule");
            return right.get();
        });
        proxy.inject(ControllerFaultsIT::isNodeWrite, 1, right -> {
            Reply _ = right.get();
            return Reply.drop();
        });

        launch.run("controller", "--once").check();

        assertThat(target.taints()).containsExactly("new:NoSchedule", GPU_TAINT);
        assertThat(proxy.calls(ControllerFaultsIT::isNodeWrite)).hasSize(2);
    }

    @Test
    void nodesWhoseWritesHangOrAreRefusedDelayNoOther() {
        List<LabNode> stuck = List.of(machine("gpu", GATE), machine("gpu", GATE), machine("gpu", GATE));
        LabNode refused = machine("gpu", GATE);
        own(new DenyingPolicy(refused, "false"));
        Launch launch = throughProxy(GPU_RULES).flags("--concurrency", "2");
        Predicate<Call> toStuck = call ->
                isNodeWrite(call) && stuck.stream().anyMatch(each -> call.path().equals(each.path()));
        stuck.forEach(each ->
                proxy.fail(call -> isNodeWrite(call) && call.path().equals(each.path()), 1, Reply.html(500)));
        proxy.fail(toStuck, FakeServer.ALWAYS, Reply.hang());
        RunningAgent controller = run(launch);
        controller.await("a retry hangs", () -> proxy.calls(toStuck).size() > stuck.size());

        awaitRight(controller, machine("worker", GATE), "worker");

        assertThat(controller.metric("rolecall_apiserver_errors_total"))
                .as("no hung write has timed out yet")
                .isEqualTo(stuck.size());
        controller.await(
                "the refusal is an Event", () -> refused.warnings().toString().contains("not here"));
    }

    @ParameterizedTest
    @CsvSource({"503, RequestLimitExceeded", "403, UnauthorizedOperation", "200, html"})
    void aCloudThatThrottlesOrRefusesTheControllerCostsNoRoleEvenAcrossARestart(int status, String code) {
        LabNode old = machine("gpu");
        RunningAgent first = run(controller(QUICK_GPU_RULES));
        awaitRight(first, old, "gpu");

        aws.fail(FakeAws::isEc2, FakeServer.ALWAYS, status == 200 ? Reply.html(200) : FakeAws.ec2Error(status, code));
        awaitMore(first, CLOUD_ERRORS, 1);
        old.label(ROLE + "gpu", null);
        awaitRight(first, old, "gpu");
        first.child().terminate();
        LabNode fresh = machine("worker", GATE);
        RunningAgent second = run(controller(QUICK_GPU_RULES));
        List.of(old, fresh).forEach(each -> awaitReported(second, each, "ec2:DescribeInstances"));
        assertThat(old.taints()).containsExactly(GPU_TAINT);
        assertThat(old.hasRole("gpu") && fresh.isGated()).isTrue();

        aws.heal();
        awaitRight(second, fresh, "worker");
        awaitAllRight(second);
    }

    @Test
    void anInstanceThatTheApiDoesNotShowIsUnknownAndFailsNoOther() {
        LabNode vanishing = machine("gpu");
        LabNode steady = machine("gpu");
        RunningAgent controller = run(controller(QUICK_GPU_RULES));
        awaitRight(controller, vanishing, "gpu");
        Ec2Instance late = aws.launch(Map.of("node-role", "worker"));

        aws.instances.keySet().removeAll(List.of(late.id, instanceOf(vanishing).id));
        aws.unknownIds = FakeAws.UnknownIds.UNNAMED_ERROR;
        LabNode fresh = member(late.privateName, late.providerId(), GATE);
        instanceOf(steady).tags.put("node-role", "worker");

        awaitProblem(controller, fresh, "EC2 does not show");
        awaitRight(controller, steady, "worker");
        assertThat(fresh.isGated()).isTrue();
        assertThat(vanishing.taints()).containsExactly(GPU_TAINT);
        aws.instances.put(late.id, late);
        awaitRight(controller, fresh, "worker");
    }

    @Test
    void whenOnlyTheGroupsTagsFailTheirLastGoodAnswerIsKept() {
        aws.allowed.add("autoscaling:DescribeAutoScalingGroups");
        aws.otherGroups.put("pool", Map.of("team", "data", "cluster", "shop"));
        LabNode target = machine("gpu");
        instanceOf(target).tags.put("aws:autoscaling:groupName", "pool");
        RunningAgent controller = run(
                controller(
                        QUICK_GPU_RULES.replace(
                                "refresh:",
                                "  - {name: team, roles: [$(tags.team)]}\naws: {groupTags: true}\nverify: {instances: {tags: {cluster: shop}}}\nrefresh:")));
        awaitRight(controller, target, "data");

        aws.allowed.remove("autoscaling:DescribeAutoScalingGroups");
        awaitReported(controller, target, "the last good answer is in use");
        instanceOf(target).tags.put("node-role", "worker");

        awaitRight(controller, target, "worker");
        assertThat(target.hasRole("data")).isTrue();
    }

    @Test
    void aRegionThatHangsDelaysNoOtherRegionsNode() {
        Ec2Instance far = aws.launch(Map.of());
        far.zone = "eu-west-1a";
        Predicate<Call> abroad = call -> call.header("authorization").contains("/eu-west-1/");
        aws.fail(abroad, FakeServer.ALWAYS, Reply.hang());
        member(far.privateName, far.providerId(), GATE);
        RunningAgent controller = run(controller(GPU_RULES));
        controller.await("the call hangs", () -> !aws.calls(abroad).isEmpty());

        awaitRight(controller, machine("gpu", GATE), "gpu");

        assertThat(controller.metric(CLOUD_ERRORS)).isZero();
        assertThat(controller.child().terminate().exit()).isZero();
    }

    @Test
    void theControllerLabelsANodeThatRegistersAgainAndAgain() {
        Ec2Instance instance = aws.launch(Map.of("node-role", "gpu"));
        RunningAgent controller = run(controller(GPU_RULES));

        for (int i = 0; i < 12; i++) {
            LabNode again = member(instance.privateName, instance.providerId(), GATE);
            awaitRight(controller, again, "gpu");
            assertThat(again.problems()).isEmpty();
            admin().delete(again.path());
        }
    }

    @Test
    void theControllerSlowsAFightAndNamesTheOtherWriter() {
        LabNode target = machine("gpu");
        RunningAgent controller =
                run(controller("version: 1\n" + NO_SAFETY + "rules: [{name: off, removeLabels: [" + ROLE + "etcd2]}]"));

        controller.await("the fight is reported", () -> {
            target.label(ROLE + "etcd2", "true");
            return target.problems().toString().contains("\"lab-operator\" keeps undoing");
        });

        assertThat(storedWrites(target)).isLessThan(20);
    }
}
