package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How an operator finds out why a node has what it has. */
class StatusIT extends FleetScene {
    @Test
    void statusListsEachOwnedKeyWithItsRuleAndTheValueThatItReplaced() {
        node.register("", Map.of("kubernetes.io/role", "agent"));
        apply(
                "version: 1\nrules: [{name: legacy, labels: {kubernetes.io/role: gpu}, taints: [\"" + GPU_TAINT
                        + "\"]}]",
                node,
                "gpu");

        assertThat(laptop().run("status", node.name()).check())
                .contains(
                        "label kubernetes.io/role=gpu (rule \"legacy\", was \"agent\")",
                        "taint " + GPU_TAINT + " (rule \"legacy\")");
        assertThat(json(laptop().run("status", node.name(), "-o", "json")).at("/nodes/0/owned"))
                .extracting(key -> Stream.of("kind", "value", "previous", "rule", "effect")
                        .map(member -> Json.text(key, member))
                        .toList())
                .containsExactly(
                        List.of("label", "gpu", "agent", "legacy", ""),
                        List.of("taint", "true", "", "legacy", "NoSchedule"));
    }

    @Test
    void eachWriteIsOneNormalEventThatKubectlDescribeShows() {
        node.register();
        RunningAgent agent = start(launch()).awaitReady();
        node.label(ROLE + "worker", null);
        agent.await("both writes have an Event", () -> node.changeEvents().size() >= 2);

        String added = "add label " + ROLE + "worker= (rule role-tag: ";
        assertWrites(2);
        assertThat(node.changeEvents())
                .hasSize(2)
                .anyMatch(message -> message.endsWith(added + "tag node-role is \"worker\")"))
                .contains(added + "a repair of drift; tag node-role is \"worker\")");
        assertThat(admin().kubectl("describe", "node", node.name()).check())
                .containsPattern("Normal +RolecallChanged .* remove taint " + GATE);
    }

    @Test
    void anEventsApiThatHangsDelaysNeitherReadinessNorARepair() {
        node.register();
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        CountDownLatch released = new CountDownLatch(1);
        Predicate<Call> isEvent = call -> call.path().endsWith("/events");
        proxy.inject(isEvent, FakeServer.ALWAYS, right -> {
            Unchecked.run(released::await);
            return right.get();
        });
        RunningAgent agent = start(Launch.on(aws)
                        .inPod(node.name(), release.agentOn(node.name()).through(proxy)))
                .awaitReady();
        agent.await("the Event is on its way", () -> !proxy.calls(isEvent).isEmpty());

        node.label(ROLE + "worker", null);
        agent.await("the label is back", () -> node.hasRole("worker"));

        assertThat(agent.metric("rolecall_apiserver_errors_total"))
                .as("the Event has not even timed out")
                .isZero();
        released.countDown();
        agent.await("both Events arrive", () -> node.changeEvents().size() == 2);
    }

    @Test
    void nodesThatAreNotServedDoNotFailTheExitCodeAndKeepTheirStateInJson() {
        // Other tests' controllers would put the shared cluster in controller mode.
        useOwnCluster();
        LabNode right = member(unique("right"), aws.providerId());
        apply(GPU_RULES, right, "gpu");
        Map.of("kubernetes.io/os", "windows", "eks.amazonaws.com/compute-type", "fargate", "type", "virtual-kubelet")
                .forEach((key, value) -> member(unique(value), "").label(key, value));

        Shell.Result result = laptop().run("status", selector, "--exit-code");
        assertThat(result.check().lines())
                .filteredOn(line -> line.contains("not served"))
                .hasSize(3);
        assertThat(result.err()).endsWith("4 nodes: 1 right, 3 not served.\nRoles: 1 gpu, 3 with no role.\n");
        assertThat(json(laptop().run("status", selector, "-o", "json")).path("nodes"))
                .filteredOn(each -> !each.path("served").asBoolean())
                .extracting(each -> Json.text(each, "state"))
                .containsOnly("no agent");

        machine("worker");
        assertThat(laptop().run("status", selector, "--exit-code").exit()).isEqualTo(1);
        assertThat(laptop().run("status", selector).exit()).isZero();
    }

    @Test
    void aNodeThatTheDaemonSetLeavesOutIsNotServed() {
        Release narrow =
                own(Release.fromChart(release.cluster(), unique("narrow"), Chart.PATH, "--set=nodeSelector.pool=gpu"));
        LabNode outside = machine("worker");
        outside.label("kubernetes.io/os", "linux");
        // Another installation's keys on it do not make it this one's to serve.
        apply(GPU_RULES, outside, "worker");
        Launch command = operator().flags(selector, "--installed", "-n", narrow.namespace(), "--exit-code");

        assertThat(command.run("status").check()).contains("not served", "nodeSelector or affinity leaves it out");
        assertThat(command.run("plan").check()).contains("Not served");
    }

    @Test
    void theGateIsTheInstalledOneEvenWithoutTheFlagAndAPauseCountsOnlyOnceItIsLifted() {
        useOwnRelease("version: 1\ngate: {taint: example.com/own-gate}\n" + ROLE_RULE);
        LabNode gated = machine("worker", "example.com/own-gate:NoSchedule");
        gated.annotate("rolecall.io/paused", "a reason");

        JsonNode status =
                entry(json(laptop().run("status", selector, "--instance", release.namespace(), "-o", "json")), gated);

        assertThat(status.path("gated").asBoolean()).isTrue();
        assertThat(status.path("paused").isNull()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"agent, daemonsets/rolecall", "controller, deployments/rolecall-controller"})
    void aNodeIsNotRightWhileAPodWithEarlierRulesServesIt(String mode, String workload) {
        // Other tests' status covers every installation of the shared cluster.
        useOwnCluster();
        LabNode served = machine("worker");
        release = own(Release.fromChart(release.cluster(), unique("rolling"), Chart.PATH, "--set=mode=" + mode));
        admin().create(release.pods(), Json.write(firstPodOf(release, workload, served)));
        Supplier<String> status =
                () -> laptop().run("status", selector, "--installed", "-n", release.namespace(), "-o", "json")
                        .check();
        assertThat(status.get()).doesNotContain("earlier rules");

        own(Release.fromChart(
                release.cluster(),
                release.namespace(),
                Chart.PATH,
                "--set=mode=" + mode,
                "--set-file=configFile=" + Scratch.file("rules.yaml", GPU_RULES)));

        assertThat(status.get()).contains("a pod with earlier rules still serves it");
        assertThat(laptop().run("approve", selector, "--instance", release.namespace())
                        .err())
                .contains("the installed rules have yet to reach 1 node");
    }

    @Test
    void aKubeletCannotFeignARolloutWithAMirrorPod() {
        Release installed = own(Release.ofController(release.cluster(), unique("mirrored"), GPU_RULES));
        LabNode kubelet = kubeletWithMirrorPod(installed, "controller");

        assertThat(laptop().run("status", selector, "--installed", "-n", installed.namespace(), "-o", "json")
                        .check())
                .contains(kubelet.name())
                .doesNotContain("earlier rules");
    }

    @Test
    void aKubeletCannotFeignAnAgentWithAMirrorPod() {
        Release installed = own(Release.fromChart(release.cluster(), unique("mirrored"), Chart.PATH));
        LabNode kubelet = kubeletWithMirrorPod(installed, "agent");

        Shell.Result result = laptop().run("status", kubelet.name(), "--installed", "-n", installed.namespace());

        assertThat(result.out()).contains("no agent");
    }

    /** The pod has the labels of one of the installation's own, and other rules, and its kubelet says that it runs. */
    private LabNode kubeletWithMirrorPod(Release installed, String component) {
        LabNode kubelet = release.cluster().newKubelet().register("", Map.of("fleet", fleet));
        kubelet.kube().create(installed.pods(), """
                {"metadata": {"name": "feigned", "labels": {"app.kubernetes.io/name": "rolecall", "app.kubernetes.io/component": "%3$s"},
                  "annotations": {"kubernetes.io/config.mirror": "a", "rolecall.io/rules": "other"},
                  "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": "%1$s", "uid": %2$s, "controller": true}]},
                 "spec": {"nodeName": "%1$s", "containers": [{"name": "c", "image": "i"}]}}
                """.formatted(
                        kubelet.name(), kubelet.get().at("/metadata/uid"), component));
        kubelet.kube()
                .send("PATCH", installed.pods() + "/feigned/status", "{\"status\": {\"phase\": \"Running\"}}")
                .check();
        return kubelet;
    }

    @Test
    void statusSaysSoWhenItMayNotSeeARollout() {
        Release installed = own(Release.ofController(release.cluster(), unique("unseen"), GPU_RULES));
        machine("gpu");
        ApiProxy strict = own(new ApiProxy(admin().access()));
        strict.fail(call -> call.path().endsWith("/pods"), FakeServer.ALWAYS, ApiProxy.status(403, "forbidden"));

        Shell.Result status = Launch.withoutCloud()
                .env("KUBECONFIG", admin().access().through(strict).kubeconfig().toString())
                .run("status", selector, "--installed", "-n", installed.namespace());

        assertThat(status.err()).contains("may not list the pods in " + installed.namespace(), "rollout");
    }

    @Test
    void aControllersSelectorIsTriedOnTheNodesMetadataAlone() {
        Release installed = own(Release.ofController(
                release.cluster(), unique("narrow"), GPU_RULES, "--set-string=controller.selector=side"));
        machine("gpu");
        ApiProxy proxy = own(new ApiProxy(admin().access()));

        Launch.withoutCloud()
                .env("KUBECONFIG", admin().access().through(proxy).kubeconfig().toString())
                .run("status", selector, "--installed", "-n", installed.namespace())
                .check();

        assertThat(proxy.calls(call -> call.parameter("labelSelector").equals("side")))
                .singleElement()
                .matches(call -> call.header("accept").contains("PartialObjectMetadataList"));
    }

    /** No controller of Kubernetes runs here, so nothing else makes a workload's pods. */
    private ObjectNode firstPodOf(Release installed, String workload, LabNode host) {
        ObjectNode pod = (ObjectNode) admin().get("/apis/apps/v1/namespaces/" + installed.namespace() + "/" + workload)
                .at("/spec/template");
        pod.withObjectProperty("metadata").put("name", "first");
        pod.withObjectProperty("spec").put("nodeName", host.name()).remove("priorityClassName");
        return pod;
    }

    @Test
    void underADryRunStatusSaysSoAndPointsToPlan() {
        Release dry = own(Release.fromChart(release.cluster(), unique("dry"), Chart.PATH, "--set=dryRun=true"));
        machine("gpu");

        Shell.Result result = laptop().run("status", selector, "--installed", "-n", dry.namespace(), "--exit-code");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).contains("dry run");
        assertThat(result.err()).contains("runs with dryRun", "rolecall plan --all");
    }
}
