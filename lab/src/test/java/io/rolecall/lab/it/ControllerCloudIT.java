package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.facts.Cloud;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.AzureMachine;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.GceInstance;
import io.rolecall.lab.cluster.LabNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the controller reads the clouds. */
class ControllerCloudIT extends ControllerScene {
    @Test
    void theRefreshAnnotationHasAMachineReadAtOnce() {
        LabNode target = machine("gpu");
        RunningAgent controller = run(controller(GPU_RULES));
        awaitRight(controller, target, "gpu");

        instanceOf(target).tags.put("node-role", "worker");
        target.annotate("rolecall.io/refresh", "1");

        awaitRight(controller, target, "worker");
    }

    @Test
    void aRuleWithTheNameOfOneOfRolecallsOwnSubjectsIsStillOnlyARule() {
        String rules = "version: 1\ngate: {timeout: 4s}\nrules: [{name: false-claim, roles: [$(tags.node-role)]}]\n";
        RunningAgent controller = run(controller(rules));
        awaitSettled(controller);

        // It joins only now, so that its problem is recorded before the gate times out.
        LabNode unknown = member(unique("unknown"), "aws:///us-east-1a/i-0000000000000dead", GATE);

        awaitProblem(controller, unknown, "EC2 does not show");
        controller.await(
                "the gate times out, or is kept",
                () -> !unknown.isGated() || unknown.problems().toString().contains("keeps its gate"));
        assertThat(unknown.isGated()).isFalse();
    }

    @Test
    void nodesThatArriveDuringACallShareTheNext() {
        RunningAgent controller = run(controller(GPU_RULES));
        CountDownLatch answer = new CountDownLatch(1);
        aws.inject(FakeAws::isEc2, 1, right -> {
            Unchecked.run(answer::await);
            return right.get();
        });
        machine("gpu", GATE);
        controller.await(
                "the first call is made", () -> !aws.calls(FakeAws::isEc2).isEmpty());
        List<LabNode> rest =
                Stream.generate(() -> machine("gpu", GATE)).limit(12).toList();
        controller.await("all are waiting", () -> controller.metric("rolecall_gated") == 13);

        answer.countDown();

        rest.forEach(each -> awaitRight(controller, each, "gpu"));
        assertThat(aws.calls(FakeAws::isEc2))
                .extracting(call -> call.parameters("Filter.1.Value.").size())
                .containsExactly(1, 12);
    }

    @Test
    void aWarmingInstanceKeepsItsGateUntilItIsInService() {
        aws.allowed.add("autoscaling:DescribeAutoScalingInstances");
        LabNode target = machine("gpu", GATE);
        instanceOf(target).tags.put("aws:autoscaling:groupName", "pool");
        instanceOf(target).lifecycleState = "Warmed:Stopped";
        RunningAgent controller = run(controller(QUICK_GPU_RULES));
        controller.await("it has its role", () -> target.hasRole("gpu"));
        assertThat(target.isGated()).isTrue();

        instanceOf(target).lifecycleState = "InService";

        awaitRight(controller, target, "gpu");
    }

    @ParameterizedTest
    @EnumSource(FakeAzure.Shape.class)
    void onAzureANodeIsBoundByItsComputerName(FakeAzure.Shape shape) {
        FakeAzure azure = own(new FakeAzure(Map.of()));
        azure.scaleSetTags.put("node-role", "gpu");
        String name = unique("aks-pool");
        AzureMachine machine = azure.launch(shape, name.toUpperCase(Locale.ROOT), Map.of("Node-Role", "gpu"));
        LabNode honest = member(name, machine.providerId(), GATE);
        LabNode forger = member(unique("forger"), machine.providerId(), GATE);

        RunningAgent controller = run(Launch.on(azure)
                .asController(installed().unbound())
                .rules(GPU_RULES)
                .flags(selector));

        awaitRight(controller, honest, "gpu");
        awaitProblem(controller, forger, "not bound to an instance");
        assertThat(forger.hasRole("gpu")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ASIAIRSA", "ASIAPODIDENTITY", "ASIAINSTANCEPROFILE"})
    void eachKindOfPodCredentialSignsTheRequests(String keyId) {
        LabNode target = machine("gpu", GATE);
        Launch launch = Launch.on(aws)
                .asController(installed().unbound())
                .rules(GPU_RULES)
                .flags(selector);
        String token = Scratch.file("token", FakeAws.POD_TOKEN).toString();
        switch (keyId) {
            case "ASIAIRSA" -> launch.env("AWS_ROLE_ARN", "arn").env("AWS_WEB_IDENTITY_TOKEN_FILE", token);
            case "ASIAPODIDENTITY" ->
                launch.env("AWS_CONTAINER_CREDENTIALS_FULL_URI", aws.uri() + FakeAws.POD_IDENTITY_PATH)
                        .env("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", token);
            default -> {}
        }

        launch.run("controller", "--once").check();

        assertThat(target.hasRole("gpu")).isTrue();
        assertThat(aws.calls(FakeAws::isEc2))
                .singleElement()
                .matches(call -> call.header("authorization").contains(keyId));
    }

    @Test
    void withNoPermissionToAskAboutWarmPoolsItCarriesOnAndSaysSoUnlessTheRulesInsist() {
        LabNode target = machine("gpu", GATE);
        String action = "autoscaling:DescribeAutoScalingInstances";
        aws.allowed.remove(action);

        try (RunningAgent insisting = run(controller(GPU_RULES + "aws: {warmPools: true}"))) {
            insisting.await("it has its role", () -> target.hasRole("gpu"));
            assertThat(target.isGated()).isTrue();
            insisting.child().terminate();
        }
        RunningAgent controller = run(controller(GPU_RULES));

        awaitRight(controller, target, "gpu");
        assertThat(controller.log()).contains("warm pool", action);
        assertThat(target.problems()).isEmpty();
        String values = "--values="
                + Scratch.file("values.yaml", "{mode: controller, controller: {selector: fleet=" + fleet + "}}");
        assertThat(operator().run("doctor", values).out()).containsPattern("warn.*" + action);
    }

    @ParameterizedTest
    @EnumSource(
            value = Cloud.class,
            names = {"AWS", "GCE"})
    void aNodeThatNamesAnInstanceOfItsOwnNameInAnotherNetworkIsNotBoundUntilVerifySaysThatItIsTheClusters(Cloud cloud) {
        FakeGce gce = own(new FakeGce(Map.of()));
        List<LabNode> nodes = new ArrayList<>();
        for (String network : List.of("other", "shop", "shop")) {
            if (cloud == Cloud.AWS) {
                Ec2Instance instance = aws.launch(Map.of("node-role", "gpu"));
                instance.vpc = network;
                nodes.add(member(instance.privateName, instance.providerId(), GATE));
            } else {
                GceInstance instance = gce.launch(unique("node"), Map.of("node-role", "gpu"));
                instance.network = network;
                nodes.add(member(instance.name, instance.providerId(), GATE));
            }
        }
        Function<String, Launch> controller = rules -> cloud == Cloud.AWS
                ? controller(rules)
                : Launch.on(gce)
                        .asController(installed().unbound())
                        .rules(rules)
                        .flags(selector);

        try (RunningAgent byDefault = run(controller.apply(GPU_RULES))) {
            nodes.subList(1, 3).forEach(honest -> awaitRight(byDefault, honest, "gpu"));
            awaitProblem(byDefault, nodes.getFirst(), "in another network");
            byDefault.child().terminate();
        }

        assertThat(nodes.getFirst()).matches(liar -> liar.isGated() && !liar.hasRole("gpu"));
        if (cloud == Cloud.AWS) {
            String snapshot = "--facts="
                    + Scratch.file(
                            "facts.json",
                            operator().run("facts", selector, "-o", "json").check());
            assertThat(operator().run("plan", selector, "--verify", snapshot).out())
                    .containsPattern("another network.*\n +on 1 node");
        }
        awaitRight(
                run(controller.apply(GPU_RULES + "verify: {instances: {tags: {node-role: gpu}}}")),
                nodes.getFirst(),
                "gpu");
    }
}
