package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.rolecall.cluster.PodTemplate;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Models;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.AzureMachine;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cluster.LabNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Nodes as managed clusters and their installers really register them. */
class ManagedClusterIT extends ControllerScene {
    private static final String HYPERPOD =
            "aws:///use1-az4/sagemaker/cluster/hyperpod-abcdefghijkl-i-0aaaabbbbccccdddd";

    @ParameterizedTest
    @EnumSource
    void theChartKeepsTheAgentOffEachKindOfNodeThatTheCodeDoesNotServeAndNeverGatesIt(UnsupportedNodeKind kind) {
        NavigableMap<Key, String> labels = new TreeMap<>(Map.of(new Key.Label("kubernetes.io/os"), "linux"));
        labels.put(new Key.Label(kind.label().getKey()), kind.label().getValue());
        NodeState other = NodeState.of("n", "", Instant.EPOCH, labels, Ledger.EMPTY);

        assertThat(PodTemplate.of(Models.from(Chart.object("DaemonSet").at("/spec/template"), PodTemplateSpec.class))
                        .placement()
                        .selects(other))
                .isFalse();
        // The controller serves Windows nodes.
        String condition = Chart.object(
                        "MutatingAdmissionPolicy", "--set=injectGate=true,mode=controller", "--kube-version=1.37.0")
                .at("/spec/matchConditions/0/expression")
                .asString();
        assertThat(condition.contains("!object.metadata.?labels[?\"%s\"].optMap(v, v in [\"%s\"])"
                        .formatted(kind.label().getKey(), kind.label().getValue())))
                .isEqualTo(kind != UnsupportedNodeKind.WINDOWS);
    }

    @Test
    void theChartLeavesOutNoKindOfNodeThatTheCodeDoesNotKnow() {
        List<String> known = Stream.of(UnsupportedNodeKind.values())
                .map(kind -> kind.label().toString())
                .toList();
        for (JsonNode object : List.of(
                Chart.object("DaemonSet"), Chart.object("Deployment", "--set=mode=controller"), Chart.object("Job"))) {
            assertThat(object.findPath("nodeSelectorTerms")
                            .at("/0/matchExpressions")
                            .valueStream()
                            .flatMap(term -> term.path("values")
                                    .valueStream()
                                    .map(value -> Json.text(term, "key") + "=" + value.asString())))
                    .contains(UnsupportedNodeKind.AUTOPILOT.label().toString())
                    .isSubsetOf(known);
        }
    }

    @Test
    void aHyperPodNodeIsNotServedAndOneThatWasGatedAllTheSameIsLetInAtTheTimeout() {
        Map<String, String> labels = Map.of("fleet", fleet, "sagemaker.amazonaws.com/compute-type", "hyperpod");
        LabNode plain = new LabNode(admin(), unique("hyperpod")).registerReady(HYPERPOD, labels);
        assertThat(operator().rules(GPU_RULES).run("plan", selector, "--verify").check())
                .contains("Not served", plain.name());
        LabNode gated = new LabNode(admin(), unique("hyperpod")).registerReady(HYPERPOD, labels, GATE);

        RunningAgent controller = run(controller(GPU_RULES + "gate: {timeout: 2s}\n"));

        controller.await("the gate is lifted", () -> !gated.isGated());
        assertThat(gated.problems().toString()).contains("HyperPod").doesNotContain("delete");
        assertThat(storedWrites(plain)).isZero();
        assertThat(entry(json(status("-o", "json")), plain).path("served").asBoolean())
                .isFalse();
    }

    private Ec2Instance named(String name) {
        return aws.launch(Map.of("node-role", "web", "Name", name));
    }

    private Launch onAzure(FakeAzure azure, String rules) {
        return Launch.on(azure).asController(installed().unbound()).rules(rules).flags(selector);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "cloud: azure\n"})
    void aProviderIdThatComesAfterRegistrationIsWaitedForQuietly(String cloud) {
        FakeAzure azure = own(new FakeAzure(Map.of()));
        AzureMachine machine = azure.launch(FakeAzure.Shape.VM, unique("late"), Map.of("node-role", "web"));
        RunningAgent controller = run(onAzure(azure, GPU_RULES + cloud));
        LabNode late = member(machine.computerName(), "", GATE, UNINITIALIZED);
        controller.await("it has been looked for", () -> controller.metric("rolecall_controller_unbound_nodes") == 1);

        admin().send("PATCH", late.path(), "{\"spec\": {\"providerID\": \"" + machine.providerId() + "\"}}")
                .check();

        awaitRight(controller, late, "web");
        assertThat(storedWrites(late)).isOne();
        assertThat(late.warnings()).isEmpty();
    }

    @Test
    void aNodeThatNeverGetsAProviderIdHasClaimedNothingFalseSoTheTimeoutApplies() {
        RunningAgent controller =
                run(onAzure(own(new FakeAzure(Map.of())), GPU_RULES + "cloud: azure\ngate: {timeout: 3s}\n"));

        LabNode never = member(unique("never"), "", GATE, UNINITIALIZED);

        controller.await("the gate is lifted", () -> !never.isGated());
        assertThat(never.problems().toString()).contains("has no providerID");
    }

    @Test
    void anAzureMachineIsFoundByItsNameInTheResourceGroupThatIsGiven() {
        FakeAzure azure = own(new FakeAzure(Map.of()));
        azure.scaleSetTags.put("node-role", "db");
        azure.launch(FakeAzure.Shape.UNIFORM, "pool100000a", Map.of());
        LabNode inASet = member("pool100000a", "k3s://pool100000a", GATE);
        LabNode alone = member(
                azure.launch(FakeAzure.Shape.VM, unique("k3s"), Map.of("node-role", "web"))
                        .name(),
                "",
                GATE);

        RunningAgent controller = run(onAzure(azure, GPU_RULES + "cloud: azure\n")
                .env("AZURE_SUBSCRIPTION_ID", "0000-1111")
                .env("AZURE_RESOURCE_GROUP", "MC_Shop(EU)_westeurope"));

        awaitRight(controller, inASet, "db");
        awaitRight(controller, alone, "web");
    }

    @Test
    void aNodeThatIsNamedAfterItsPoolIsBoundByATagThatOnlyOneLiveInstanceHas() {

        LabNode only = member(unique("shop-pool"), "rke2://shop", GATE);
        named(only.name());
        named(only.name()).state = "terminated";
        String ownName = unique("shop-pool");
        LabNode withId = member(ownName, named(ownName).providerId(), GATE);
        LabNode shared = member(unique("shop-pool"), "rke2://shop", GATE);
        named(shared.name());
        named(shared.name());
        String poolName = unique("shop-pool");
        named(poolName);
        LabNode chooser = member(poolName, named(poolName).providerId(), GATE);

        assertThat(operator()
                        .env("AWS_REGION", "us-east-1")
                        .rules(GPU_RULES + "cloud: aws\n")
                        .run("plan", "--verify", "--node", only.name())
                        .out())
                .contains("no instance has the Node's name", "verify.nameTag")
                .doesNotContain("credentials");
        RunningAgent controller =
                run(controller(GPU_RULES + "verify: {nameTag: Name}\n").env("AWS_REGION", "us-east-1"));

        awaitRight(controller, only, "web");
        awaitRight(controller, withId, "web");
        awaitProblem(controller, shared, "several instances have its name");
        awaitProblem(controller, chooser, "its name is not one that the cloud gives");
        assertThat(List.of(shared, chooser)).allMatch(LabNode::isGated).noneMatch(each -> each.hasRole("web"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeWhoseMachineIsGoneIsReportedAtTheNextRefreshAndKeepsItsRole(boolean stillListed) {
        LabNode dead = machine("web", GATE);
        RunningAgent controller = run(
                controller(QUICK_GPU_RULES).env("ROLECALL_INSTANCE", installed().namespace()));
        awaitRight(controller, dead, "web");
        Ec2Instance instance = instanceOf(dead);

        if (stillListed) {
            instance.state = "terminated";
        } else {
            aws.instances.remove(instance.id);
        }

        awaitProblem(
                controller, dead, stillListed ? "is terminated; delete the Node" : "does not show the Node's instance");
        assertThat(Json.text(entry(json(status("-o", "json")), dead), "state")).isEqualTo("problem");
        assertThat(dead.hasRole("web")).isTrue();
    }

    @Test
    void anInstanceWhosePrivateNameIsInAnotherDomainIsFoundByIt() {
        Ec2Instance instance = aws.launch(Map.of("node-role", "web"));
        instance.privateName = Syntax.firstLabel(instance.privateName) + ".corp.example";
        LabNode custom = member(instance.privateName, "rke2://" + instance.privateName, GATE);

        awaitRight(run(controller(GPU_RULES).env("AWS_REGION", aws.region)), custom, "web");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pending", "running"})
    void anInstanceThatHasNoNameYetIsADelayAndNoForgery(String state) {
        Ec2Instance instance = aws.launch(Map.of("node-role", "web"));
        LabNode early = member(instance.privateName, instance.providerId(), GATE);
        instance.privateName = "";
        instance.state = state;
        RunningAgent controller = run(controller(GPU_RULES));
        awaitProblem(controller, early, "instance yet");
        assertThat(early.state()).doesNotContain("false-claim");

        instance.privateName = early.name();

        awaitRight(controller, early, "web");
    }
}
