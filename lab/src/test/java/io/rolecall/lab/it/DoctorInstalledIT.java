package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What doctor finds after an install. */
class DoctorInstalledIT extends DoctorScene {
    private static final String READY = "\"ready\": true, \"state\": {\"running\": {}}";

    private void installWith(String... flags) {
        release = own(Release.fromChart(cluster, namespace, Chart.PATH, flags));
        count("rolecall");
    }

    /** The DaemonSet's pod on a node, as a kubelet would report it. */
    private void pod(LabNode on, String containerStatus) {
        ObjectNode pod = (ObjectNode) admin().get("/apis/apps/v1/namespaces/" + namespace + "/daemonsets/rolecall")
                .at("/spec/template");
        pod.withObjectProperty("metadata").put("name", on.name());
        pod.withObjectProperty("spec").put("nodeName", on.name());
        Await.until(
                "the pod is admitted",
                () -> admin().send("POST", release.pods(), Json.write(pod)).status() == 201);
        admin().send(
                        "PATCH",
                        release.pods() + "/" + on.name() + "/status",
                        "{\"status\": {\"containerStatuses\": [{\"name\": \"rolecall\", " + containerStatus + "}]}}")
                .check();
    }

    @Test
    void anInstallationsPoliciesAreTriedAndOneThatIsNotInForceFails() {
        LabNode only = inPool("web");
        installWith();
        pod(only, READY);
        assertThat(checks(operator(), "--installed"))
                .allMatch(check ->
                        check.contains(" pass: ") || check.startsWith("alerts warn: the alerts are not installed"))
                .filteredOn(check -> check.endsWith("is in force"))
                .hasSize(3);

        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/rolecall-" + namespace);

        Kube account = new Kube(release.unbound());
        String finalizer = "{\"metadata\": {\"finalizers\": [\"example.com/a\"]}}";
        Await.until(
                "the policy is out of force",
                () -> account.send("PATCH", only.path() + "?dryRun=All", finalizer)
                                .status()
                        == 200);

        assertThat(checks(operator(), "--installed"))
                .anyMatch(check ->
                        check.startsWith("policies fail: the policy for Rolecall's changes to Nodes is not in force"));
    }

    @Test
    void doctorAndADryRunsStatusSayWhyEachPodIsMissingOrUnready() {
        LabNode fine = inPool("web");
        LabNode blind = inPool("web");
        LabNode unpulled = inPool("web");
        LabNode refused = inPool("web");
        installWith("--set=dryRun=true");
        pod(fine, READY);
        pod(blind, "\"ready\": false, \"state\": {\"running\": {}}");
        pod(unpulled, "\"state\": {\"waiting\": {\"reason\": \"ImagePullBackOff\", \"message\": \"no such image\"}}");
        admin().create("/api/v1/namespaces/" + namespace + "/events", """
                {"metadata": {"name": "a"}, "reason": "FailedCreate", "message": "Error creating: violates PodSecurity",
                 "involvedObject": {"kind": "DaemonSet", "name": "rolecall", "namespace": "%s"}}
                """.formatted(namespace));
        serveLog(blind, logOfAnAgentThatCannotReadItsTags(blind));
        Map<LabNode, String> reasons = Map.of(
                blind,
                "the instance has no IAM role",
                unpulled,
                "ImagePullBackOff: no such image",
                refused,
                "violates PodSecurity");

        List<String> checks = checks(operator(), "--installed");
        Launch status = laptop().flags("--installed", "-n", namespace);
        JsonNode json = json(status.run("status", "-o", "json"));

        reasons.forEach((target, reason) -> {
            assertThat(checks)
                    .anySatisfy(check -> assertThat(check).contains("pods fail: on 1 node (" + target.name(), reason));
            assertThat(Json.text(entry(json, target), "podTrouble")).contains(reason);
        });
        assertThat(status.run("status").err()).contains("4 nodes: 1 dry run, 2 no agent, 1 problem.");
    }

    @Test
    void aDryRunOfTheControllerThatHasNoPodIsNotAtWork() {
        inPool("web");
        installWith("--set=dryRun=true,mode=controller");

        assertThat(laptop().run("status", "--installed", "-n", namespace).check())
                .contains("no controller", "it has no pod");
        assertThat(failure(checks(operator(), "--installed"))).contains("0 of the controller's 2 pods ready");
    }

    @Test
    void aMissingBindingIsFoundWithoutTheRightToImpersonate() {
        LabNode only = inPool("web");
        installWith();
        pod(only, READY);
        admin().kubectl("create", "clusterrole", namespace, "--verb=get,list", "--resource=*.*")
                .check();
        admin().kubectl("create", "clusterrolebinding", namespace, "--clusterrole=" + namespace, "--user=auditor")
                .check();
        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/rolecall-" + namespace);

        assertThat(failure(checks(as("auditor"), "--installed"))).contains("changes to Nodes has no binding");
    }

    @Test
    void anotherInstallationsBindingDoesNotStandInForAMissingOne() {
        LabNode only = inPool("web");
        installWith();
        pod(only, READY);
        own(Release.fromChart(cluster, namespace + "-b", Chart.PATH, "--set=priorityClassName="));
        admin().kubectl("create", "clusterrole", namespace, "--verb=get,list", "--resource=*.*")
                .check();
        admin().kubectl("create", "clusterrolebinding", namespace, "--clusterrole=" + namespace, "--user=auditor")
                .check();
        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/rolecall-" + namespace);

        assertThat(failure(checks(as("auditor"), "--installed"))).contains("changes to Nodes has no binding");
    }

    @Test
    void aSidecarThatIsReadyDoesNotHideAnAgentThatIsNot() {
        LabNode only = inPool("web");
        installWith();
        pod(only, READY);
        admin().send("PATCH", release.pods() + "/" + only.name() + "/status", """
                {"status": {"containerStatuses": [{"name": "istio-proxy", %s},
                                                  {"name": "rolecall", "ready": false, "state": {"running": {}}}]}}
                """.formatted(READY))
                .check();

        assertThat(laptop().run("status", "--installed", "-n", namespace).check())
                .contains("its pod is not ready");
    }

    @Test
    void anAccountThatMayNotPatchNodesFails() {
        LabNode only = inPool("web");
        installWith();
        pod(only, READY);
        admin().delete("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/rolecall-" + namespace);

        admin().awaitAccess(
                        false,
                        "system:serviceaccount:" + namespace + ":rolecall",
                        "system:serviceaccounts",
                        "patch",
                        "nodes");

        assertThat(checks(operator(), "--installed"))
                .anyMatch(check -> check.startsWith("changes fail: the service account lacks one of its rights"));
    }

    @Test
    void aNodeThatAnotherInstallationServesNeedsNoPodOfThisOne() {
        LabNode ours = inPool("web");
        ours.label("pool", "ours");
        LabNode theirs = inPool("web");
        release = own(Release.fromChart(cluster, unique("other"), Chart.PATH, "--set=priorityClassName="));
        apply(GPU_RULES, theirs, "web");
        installWith("--set=nodeSelector.pool=ours");
        pod(ours, READY);

        assertThat(checks(operator(), "--installed")).contains("pods pass: an agent is ready on each of 1 node");
    }

    @Test
    void theAgentOfANodeThatHasGoneSilentIsNotTakenToBeReady() {
        LabNode silent = inPool("web");
        installWith();
        pod(silent, READY);
        // This is all that the node controller changes. The container's status stays as the kubelet left it.
        admin().send(
                        "PATCH",
                        release.pods() + "/" + silent.name() + "/status",
                        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"False\"}]}}")
                .check();

        assertThat(failure(checks(operator(), "--installed")))
                .contains(silent.name(), "its node has stopped reporting");
        assertThat(laptop().run("status", "--installed", "-n", namespace).err()).contains("1 no agent");
    }

    @Test
    void aControllerThatIsInstalledMustHoldItsLease() {
        LabNode only = inPool("web");
        only.label("fleet", fleet);
        installWith("--set=mode=controller");
        assertThat(checks(operator(), "--installed"))
                .anyMatch(check -> check.startsWith("leader fail: no pod holds the Lease"));

        awaitRight(run(controller(GPU_RULES, release.unbound())), only, "web");

        assertThat(checks(operator(), "--installed")).anyMatch(check -> check.startsWith("leader pass"));
    }

    private String logOfAnAgentThatCannotReadItsTags(LabNode target) {
        FakeAws machine = own(new FakeAws(Map.of()));
        machine.tagsInImds = false;
        machine.hasInstanceProfile = false;
        LabNode twin = new LabNode(admin(), target.name() + "-twin").register();
        try (RunningAgent agent = Launch.on(machine)
                .inPod(twin.name(), release.agentOn(twin.name()))
                .flags("--dry-run")
                .start()) {
            agent.await("it has a problem", () -> agent.metric("rolecall_problems") > 0);

            String log = agent.log();
            admin().delete(twin.path());
            return log;
        }
    }

    /** Stands in for the Node's kubelet, from which the apiserver fetches a pod's log. */
    private void serveLog(LabNode target, String log) {
        FakeServer kubelet = own(new FakeServer(true) {
            @Override
            protected Reply answer(Call call) {
                return Reply.text(log);
            }
        });
        admin().send("PATCH", target.path() + "/status", """
                {"status": {"addresses": [{"type": "InternalIP", "address": "127.0.0.1"}], "daemonEndpoints": {"kubeletEndpoint": {"Port": %d}}}}
                """.formatted(
                                kubelet.uri().getPort()))
                .check();
    }

    @Test
    void aPodOfAnotherVersionThanTheChartsIsNoticed() {
        LabNode only = inPool("web");
        assertThat(withValues("image: {tag: 0.1.0}"))
                .anyMatch(check -> check.startsWith("image warn: image.tag is 0.1.0"));
        installWith("--set=image.tag=0.1.0");
        pod(only, READY);
        only.annotate("rolecall.io/paused", "a reason");

        assertThat(failure(checks(operator(), "--installed")))
                .startsWith("image fail")
                .contains(only.name(), "run 0.1.0");
        Shell.Result status = laptop().run("status", "--installed", "-n", namespace, "--exit-code");
        assertThat(status.out())
                .containsPattern(only.name() + " +problem .*it is paused, but .*a pod of version 0.1.0");
        assertThat(status.exit()).isEqualTo(1);
    }
}
