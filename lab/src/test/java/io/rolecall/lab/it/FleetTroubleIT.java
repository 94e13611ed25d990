package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trouble that many Nodes have at once, and what {@code status} says meanwhile. */
class FleetTroubleIT extends ControllerScene {
    private ApiProxy proxy;

    private Launch throughProxy(String rules) {
        proxy = own(new ApiProxy(admin().access()));
        return controller(rules, installed().unbound().through(proxy));
    }

    /** The installation has the chart's name for it, under which {@code status --installed} looks for its records. */
    @Override
    Launch controller(String rules, Access access) {
        return super.controller(rules, access).flags("--instance=" + installed().namespace());
    }

    private static boolean isNodePatch(Call call) {
        return call.method().equals("PATCH") && call.path().startsWith(Kube.NODES);
    }

    private static boolean isList(Call call) {
        return call.path().equals(Kube.NODES) && !call.parameter("limit").isEmpty();
    }

    private static boolean isAboutTheLease(Call call) {
        return call.path().contains("/leases");
    }

    @Test
    void aNodeThatCannotBeWrittenDoesNotHideFromStatusBehindTheLabelOfAVirtualNode() {
        List<LabNode> hiding = List.of(machine("web"), machine("web", GATE));
        hiding.forEach(each -> each.label("type", "virtual-kubelet"));
        own(new DenyingPolicy(hiding, "false"));

        RunningAgent controller = run(controller(GPU_RULES));

        hiding.forEach(each -> awaitReported(controller, each, "not here"));
        assertThat(status("--exit-code").err()).contains("2 nodes: 2 problem.");
    }

    @Test
    void everyRefusalIsReportedThoughFewAreEventsAndStatusCallsNoneOfThemRight() {
        List<LabNode> refused = Stream.generate(() -> machine("gpu")).limit(30).toList();
        LabNode spared = machine("gpu");
        // Its check of its own policy could run into the one below, and would then report a problem for every Node.
        RunningAgent controller = run(controller(GPU_RULES).flags("--no-policy-check"));
        awaitAllRight(controller);
        DenyingPolicy policy = new DenyingPolicy(
                refused, "request.userInfo.username.endsWith('admin') && !has(object.metadata.finalizers)");

        refused.forEach(each -> each.label(ROLE + "gpu", null));

        controller.await("all are refused", () -> controller.metric("rolecall_problems") == 30);
        awaitNextReport(controller);
        Shell.Result status = status("--exit-code");
        assertThat(status.err()).contains("1 right, 30 problem");
        assertThat(status.exit()).isOne();
        assertThat(status.out()).contains("the Node cannot be patched").containsPattern(spared.name() + " +right");
        assertThat(controller.metric("rolecall_problems")).isEqualTo(30);
        assertThat(refused).allMatch(each -> controller.log().contains(each.name() + ": rule \"admission\""));
        Supplier<List<String>> events =
                () -> refused.stream().flatMap(each -> each.warnings().stream()).toList();
        controller.await(
                "the rest are summed up",
                () -> events.get().toString().contains("this Node and 19 more have problems"));
        assertThat(events.get()).hasSize(11);
        policy.close();
        awaitAllRight(controller);
    }

    @Test
    void statusSaysSoWhenItMayNotReadTheControllersReport() {
        machine("gpu");
        awaitAllRight(run(throughProxy(GPU_RULES)));
        ApiProxy strict = own(new ApiProxy(admin().access()));
        strict.fail(FleetTroubleIT::isAboutTheLease, FakeServer.ALWAYS, ApiProxy.status(403, "forbidden"));

        Shell.Result status = Launch.withoutCloud()
                .env("KUBECONFIG", admin().access().through(strict).kubeconfig().toString())
                .run("status", selector, "--installed", "-n", installed().namespace());

        assertThat(status.err()).contains("may not list Leases");
    }

    @Test
    void anAgentThatCannotWriteItsNodeIsNotReadyUntilItCan() {
        node.register();
        RunningAgent agent = start(launch()).awaitReady();
        DenyingPolicy policy = new DenyingPolicy(
                node, "request.userInfo.username.endsWith('admin') && !has(object.metadata.finalizers)");

        node.label(ROLE + "worker", null);

        agent.await(
                "it says that it is not ready",
                () -> agent.probe("/readyz").body().contains("cannot be patched"));
        assertThat(agent.log()).contains("not here");
        assertThat(agent.probe("/readyz").status()).isEqualTo(503);
        assertThat(agent.probe("/healthz").status()).isEqualTo(200);
        policy.close();
        agent.awaitReady();
        assertThat(node.hasRole("worker")).isTrue();
    }

    @Test
    void aRestartDuringAnOutageOfTheCloudWritesNoNodeAndLiftsNoForgersGate() {
        String rules = QUICK_GPU_RULES + "gate: {timeout: 1s}\n";
        List<LabNode> nodes = Stream.generate(() -> machine("gpu")).limit(5).toList();
        LabNode forger = member(unique("forger"), instanceOf(nodes.getFirst()).providerId(), GATE);
        RunningAgent first = run(controller(rules));
        nodes.forEach(each -> awaitRight(first, each, "gpu"));
        awaitProblem(first, forger, "may be forged");
        first.child().terminate();
        aws.fail(FakeAws::isEc2, FakeServer.ALWAYS, FakeAws.ec2Error(503, "Unavailable"));

        RunningAgent second = run(controller(rules));

        awaitReported(second, nodes.getLast(), "ec2:DescribeInstances");
        assertThat(second.metric("rolecall_problems")).isPositive();
        aws.heal();
        awaitSettled(second);
        assertThat(status().err()).contains("5 right");
        assertThat(second.metric("rolecall_patches_total{outcome=\"applied\"}")).isZero();
        assertThat(nodes).allMatch(each -> each.warnings().isEmpty());
        assertThat(second.log().lines().filter(line -> line.contains("ec2:DescribeInstances")))
                .hasSize(1);
        assertThat(forger.isGated()).isTrue();
    }

    @Test
    void watchesThatEndAtOnceAreReportedAndListsTakeTheirPlace() {
        LabNode target = machine("gpu");
        Launch launch = throughProxy(GPU_RULES);
        proxy.fail(ApiProxy::isWatch, FakeServer.ALWAYS, Reply.text(""));
        RunningAgent controller = run(launch);

        awaitRight(controller, machine("worker", GATE), "worker");

        awaitReported(controller, target, "watches of the Nodes keep failing");
        assertThat(controller.metric("rolecall_watch_failing")).isOne();
        assertThat(controller.log()).containsOnlyOnce("listing them instead");
        proxy.heal();
        controller.await("a watch works again", () -> {
            target.annotate("beat", UUID.randomUUID().toString());
            return controller.metric("rolecall_watch_failing") == 0;
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWatchThatIsThrottledIsResumedWithoutAList(boolean withinTheStream) {
        Launch launch = throughProxy(GPU_RULES);
        proxy.fail(
                ApiProxy::isWatch,
                4,
                withinTheStream
                        ? Reply.text("{\"type\": \"ERROR\", \"object\": {\"code\": 429, \"message\": \"too many\"}}\n")
                        : ApiProxy.status(429, "too many"));
        RunningAgent controller = run(launch);

        awaitRight(controller, machine("gpu", GATE), "gpu");

        assertThat(proxy.calls(FleetTroubleIT::isList)).hasSize(1);
    }

    @Test
    void aLeaderWhoseLeaseRequestsHangHasStoppedBeforeTheStandbyTakesOver() {
        RunningAgent first = run(throughProxy(GPU_RULES).flags("--no-policy-check"));
        first.await("it leads", () -> first.metric(LEADER) == 1);
        RunningAgent standby = run(controller(GPU_RULES));
        standby.await("it stands by", () -> standby.log().contains("standing by"));

        proxy.fail(FleetTroubleIT::isAboutTheLease, FakeServer.ALWAYS, Reply.hang());
        standby.await("it leads", () -> standby.metric(LEADER) == 1);

        assertThat(first.metric(LEADER)).isZero();
        awaitRight(standby, machine("gpu", GATE), "gpu");
        assertThat(proxy.calls(FleetTroubleIT::isNodePatch)).isEmpty();
    }

    @Test
    void aLeaderThatCanReadItsLeaseButNotWriteItKeepsItsPaceAndLeadsAgainLater() {
        RunningAgent controller = run(throughProxy(GPU_RULES));
        controller.await("it leads", () -> controller.metric(LEADER) == 1);
        Predicate<Call> isRenewal =
                call -> isAboutTheLease(call) && call.method().equals("PATCH");

        proxy.fail(isRenewal, FakeServer.ALWAYS, ApiProxy.status(500, "etcd is out of space"));
        controller.await("it stands down", () -> controller.metric(LEADER) == 0);
        int earlier = proxy.calls(isRenewal).size();
        controller.await(
                "it has tried five more times", () -> proxy.calls(isRenewal).size() >= earlier + 5);

        List<Call> tries = proxy.calls(isRenewal);
        assertThat(Duration.between(
                        tries.get(earlier).at(), tries.get(earlier + 4).at()))
                .isGreaterThan(Duration.ofSeconds(1));
        proxy.heal();
        controller.await("it leads again", () -> controller.metric(LEADER) == 1);
    }

    @Test
    void anAgentThatMayNoLongerReadItsNodeIsNotReadyUntilItMay() {
        node.register();
        proxy = own(new ApiProxy(admin().access()));
        RunningAgent agent = start(Launch.on(aws)
                        .inPod(node.name(), release.agentOn(node.name()).through(proxy))
                        .flags("--resync=1s"))
                .awaitReady();

        proxy.fail(call -> call.path().equals(Kube.NODES), FakeServer.ALWAYS, ApiProxy.status(403, "forbidden"));

        agent.await(
                "it says why it is not ready",
                () -> agent.probe("/readyz").body().contains("forbidden"));
        assertThat(agent.probe("/readyz").status()).isEqualTo(503);
        proxy.heal();
        agent.awaitReady();
    }

    @Test
    void aNodeThatTakesNoRequestToLookUpIsNoReadOfTheCloud() {
        LabNode odd = member(unique("odd"), "aws:///nonsense");
        RunningAgent controller = run(controller(GPU_RULES));

        awaitProblem(controller, odd, "providerID is not of the form");

        assertThat(controller.metric(CLOUD_READS)).isZero();
    }

    @Test
    void machinesThatJoinAScaleSetOneByOneStayWithinAzuresLimits() {
        FakeAzure azure = own(new FakeAzure(Map.of()));
        azure.scaleSetTags.put("node-role", "worker");
        RunningAgent controller = run(Launch.on(azure)
                .asController(installed().unbound())
                .rules(GPU_RULES)
                .flags(selector));

        for (int i = 0; i < 50; i++) {
            String name = unique("vm");
            awaitRight(
                    controller,
                    member(
                            name,
                            azure.launch(FakeAzure.Shape.UNIFORM, name, Map.of())
                                    .providerId(),
                            GATE),
                    "worker");
        }

        assertThat(azure.throttled()).isZero();
        List<Call> reads = azure.calls(FakeAzure::isScaleSetRead);
        assertThat(reads)
                .hasSizeLessThanOrEqualTo(2
                        + (int) Duration.between(
                                        reads.getFirst().at(), reads.getLast().at())
                                .dividedBy(Duration.ofSeconds(10)));
    }
}
