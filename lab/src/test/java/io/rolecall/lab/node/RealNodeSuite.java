package io.rolecall.lab.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The life of one release, from install to uninstall, with the built image on a real node. The steps are in order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.SAME_THREAD)
class RealNodeSuite {
    private static final String OBSTACLE = System.getenv()
            .getOrDefault(
                    "ROLECALL_NODE_OBSTACLE",
                    System.getenv("ROLECALL_NODE_IP") == null ? "they run only with scripts/test --all" : "");
    private static final String ROLE = LabNode.ROLE;
    private static final String NOT_READY = "node.kubernetes.io/not-ready";
    private static final String RULES =
            "version: 1\nsafety: off\ncloud: aws\nrules:\n  - {name: role, roles: [$(tags.node-role)], taints: [\""
                    + ROLE + "ci=true:NoSchedule\"]}\n";
    private static final String NEW_RULES = RULES + "  - {name: more, roles: [second]}\n";
    private static final String BAD_RULES = RULES + "  - {name: typo, rolse: [third]}\n";

    private static FakeAws aws;
    private static RealNode machine;
    private static Kube admin;
    private static LabNode node;
    private static Map<String, String> labelsAtFirst;
    private static Path values;

    @BeforeAll
    static void boot() {
        if (!OBSTACLE.isEmpty()) {
            System.out.println("The tests on a real node are skipped: " + OBSTACLE + ".");
            return;
        }
        Path images = Scratch.directory("images");
        Shell.output(Project.path("scripts/lib/local-images").toString(), images.toString());
        System.out.println(
                "The image is " + images.resolve("rolecall.tar").toFile().length() / 1_000_000 + " MB, gzipped.");
        aws = new FakeAws(Map.of("node-role", "ci"));
        aws.tagsInImds = false;
        machine = new RealNode(images);
        admin = machine.cluster.admin();
        node = new LabNode(admin, ControlPlane.REAL_NODE);
        labelsAtFirst = node.labels();
        ObjectNode chart = Json.object()
                .put("apiServer", admin.access().server().toString())
                .put("minReadySeconds", 0);

        chart.putObject("image")
                .put("repository", "localhost/rolecall")
                .put("tag", "lab")
                .put("pullPolicy", "Never");
        ArrayNode variables = chart.putArray("extraEnv");
        Sandbox.endpoints(aws.uri())
                .forEach(
                        (name, value) -> variables.addObject().put("name", name).put("value", value));
        values = Scratch.file("values.json", Json.write(chart));
    }

    @BeforeEach
    void skipWhereThereIsNoNode() {
        assumeTrue(OBSTACLE.isEmpty(), OBSTACLE);
    }

    @AfterAll
    static void shutDown() {
        Stream.<AutoCloseable>of(machine, aws)
                .filter(Objects::nonNull)
                .forEach(resource -> Unchecked.run(resource::close));
    }

    private static Shell.Result helm(String verb, String rules, String... more) {
        return admin.helm(Shell.concat(
                        List.of(
                                verb,
                                "rolecall",
                                Project.path("manifests/chart").toString(),
                                "--namespace=rolecall",
                                "--values=" + values,
                                "--set-file=configFile=" + Scratch.file("rules.yaml", rules)),
                        more)
                .toArray(String[]::new));
    }

    private static Shell.Result kubectl(String... arguments) {
        return admin.kubectl(
                Shell.concat(List.of("--namespace=rolecall"), arguments).toArray(String[]::new));
    }

    private static JsonNode agentPod() {
        return admin.get("/api/v1/namespaces/rolecall/pods?labelSelector=app.kubernetes.io/component%3Dagent")
                .at("/items/0");
    }

    private static void awaitReadyWith(String rules) {
        machine.await("a ready pod has the rules", () -> {
            JsonNode pod = agentPod();
            return pod.at("/status/containerStatuses/0/ready").asBoolean(false)
                    && Json.text(pod.at("/metadata/annotations"), "rolecall.io/rules")
                            .strip()
                            .equals(rules.strip());
        });
    }

    private static String containerId() {
        return agentPod()
                .at("/status/containerStatuses/0/containerID")
                .asString()
                .replace("containerd://", "");
    }

    private static String pidOf(String containerId) {
        return RealNode.ctr("tasks", "list")
                .check()
                .lines()
                .filter(line -> line.startsWith(containerId))
                .map(line -> Text.pieces(line, " ").get(1))
                .findFirst()
                .orElseThrow();
    }

    private static void createPod(String name, String spec) {
        machine.await(
                "the pod is created",
                () -> admin.send(
                                        "POST",
                                        "/api/v1/namespaces/default/pods",
                                        "{\"metadata\": {\"name\": \"" + name + "\"}, \"spec\": {" + spec
                                                + ", \"containers\": [{\"name\": \"c\", \"image\": \"localhost/pause:lab\"}]}}")
                                .status()
                        == 201);
        machine.await(
                "the scheduler has turned " + name + " down",
                () -> pod(name).at("/status/conditions/0/reason").asString("").equals("Unschedulable"));
    }

    private static JsonNode pod(String name) {
        return admin.get("/api/v1/namespaces/default/pods/" + name);
    }

    @Test
    @Order(1)
    void theAgentStartsOnAGatedNotReadyNodeAndOnlyThenIsThePodForItsRoleScheduled() {
        createPod(
                "wants-the-role",
                "\"nodeSelector\": {\"" + ROLE + "ci\": \"\"}, \"tolerations\": [{\"operator\": \"Exists\"}]");
        createPod("ordinary", "\"tolerations\": [{\"key\": \"" + NOT_READY + "\", \"operator\": \"Exists\"}]");
        assertThat(node.isGated()).isTrue();
        assertThat(node.get().at("/status/conditions").valueStream())
                .anyMatch(condition -> Json.text(condition, "type").equals("Ready")
                        && Json.text(condition, "message").contains("NetworkPluginNotReady"));

        helm("install", RULES, "--create-namespace").check();
        awaitReadyWith(RULES);

        assertThat(node.hasRole("ci")).isTrue();
        assertThat(machine.cluster.audit().writes(node.name()))
                .filteredOn(write -> write.status() == 200)
                .hasSize(1);
        machine.await(
                "the pod for the role is bound",
                () -> pod("wants-the-role").at("/spec/nodeName").isString());
    }

    @Test
    @Order(2)
    void aPodThatDoesNotTolerateTheRolesTaintWasNeverBound() {
        // Touching it makes the scheduler look again, now that the gate is gone.
        admin.send(
                        "PATCH",
                        "/api/v1/namespaces/default/pods/ordinary",
                        "{\"metadata\": {\"labels\": {\"again\": \"true\"}}}")
                .check();
        createPod("later", "\"tolerations\": [{\"key\": \"" + NOT_READY + "\", \"operator\": \"Exists\"}]");

        assertThat(node.isGated()).isFalse();
        assertThat(pod("later").at("/status/conditions/0/message").asString()).contains("untolerated taint");
        assertThat(pod("ordinary").at("/spec/nodeName").isMissingNode()).isTrue();
    }

    @Test
    @Order(3)
    void theImageHasNoShellRunsAsNobodyAndHasRoomForACommandUnderItsMemoryLimit() {
        String pid = pidOf(containerId());

        assertThat(Path.of("/proc", pid, "root/bin")).doesNotExist();
        assertThat(Path.of("/proc", pid, "root/usr/bin")).doesNotExist();
        assertThat(Scratch.read(Path.of("/proc", pid, "status"))).contains("Uid:\t65532", "CapEff:\t0000000000000000");
        assertThat(kubectl("exec", "daemonset/rolecall", "--", "rolecall", "plan")
                        .check())
                .contains("No changes.", "tag node-role is \"ci\"");
        assertThat(kubectl("exec", "daemonset/rolecall", "--", "rolecall", "plan", "--tag", "node-role=größe")
                        .out())
                .contains("größe");
        List<String> memory = Stream.of(
                        "memory.max", "memory.peak", "memory/memory.limit_in_bytes", "memory/memory.max_usage_in_bytes")
                .map(name -> Path.of("/proc", pid, "root/sys/fs/cgroup", name))
                .filter(Files::exists)
                .map(file -> Scratch.read(file).strip())
                .toList();
        System.out.println(
                "The container's memory limit and its peak, with a command beside the agent, in bytes: " + memory);
        assertThat(memory).first().isEqualTo(String.valueOf(192 * 1024 * 1024));
        assertThat(agentPod().at("/status/containerStatuses/0/restartCount").asInt())
                .isZero();
        assertThat(kubectl("logs", "daemonset/rolecall").check().lines())
                .allMatch(line -> line.matches("\\S+ (INFO|WARN) .*"));
    }

    @Test
    @Order(4)
    void changedRulesRollOut() {
        helm("upgrade", NEW_RULES).check();
        awaitReadyWith(NEW_RULES);

        assertThat(node.hasRole("second")).isTrue();
        assertThat(Launch.withoutCloud()
                        .env("KUBECONFIG", admin.kubeconfig().toString())
                        .run("doctor", "--installed")
                        .out())
                .as("the image's tag names no version, so this comes from the pod's log")
                .contains("the pods run version");
    }

    @Test
    @Order(5)
    void theHookStopsBadRulesBeforeAnythingChanges() {
        String before = containerId();

        Shell.Result upgrade = helm("upgrade", BAD_RULES);

        assertThat(upgrade.exit()).isNotZero();
        assertThat(kubectl("logs", "job/rolecall-check").check()).contains("did you mean \"roles\"?");
        assertThat(containerId()).isEqualTo(before);
    }

    @Test
    @Order(6)
    void withoutTheHookAnOldPodKeepsItsRulesABadOneNeverTurnsReadyAndUndoRestoresIt() {
        // With one node, holding the rollout by hand stands in for the nodes that it has not reached.
        kubectl("patch", "daemonset", "rolecall", "-p", "{\"spec\": {\"updateStrategy\": {\"type\": \"OnDelete\"}}}")
                .check();
        ObjectNode patch = Json.object();
        patch.withObject("/spec/template/metadata/annotations").put("rolecall.io/rules", BAD_RULES);
        kubectl("patch", "daemonset", "rolecall", "-p", Json.write(patch)).check();
        RealNode.ctr("tasks", "kill", "--signal", "SIGKILL", containerId()).check();
        node.label(ROLE + "second", null);
        machine.await(
                "the restarted pod applies the old rules",
                () -> node.hasRole("second")
                        && agentPod()
                                        .at("/status/containerStatuses/0/restartCount")
                                        .asInt(0)
                                == 1);

        kubectl(
                        "patch",
                        "daemonset",
                        "rolecall",
                        "-p",
                        "{\"spec\": {\"updateStrategy\": {\"type\": \"RollingUpdate\"}}}")
                .check();
        machine.await(
                "the new pod exits with 2",
                () -> agentPod()
                                .at("/status/containerStatuses/0/lastState/terminated/exitCode")
                                .asInt(0)
                        == 2);
        assertThat(kubectl("rollout", "status", "daemonset/rolecall", "--watch=false")
                        .out())
                .contains("Waiting for");
        assertThat(node.labels()).containsKeys(ROLE + "ci", ROLE + "second");

        kubectl("rollout", "undo", "daemonset/rolecall").check();
        awaitReadyWith(NEW_RULES);
    }

    @Test
    @Order(7)
    void theKubeletsHeartbeatsPassThePolicyThatKeepsItFromTheRecord() {
        String forgery = "{\"metadata\": {\"annotations\": {\"rolecall.io/state\": \"{}\"}}}";
        Kube.Response refusal = new Kube(machine.cluster.kubelet()).send("PATCH", node.path() + "/status", forgery);
        assertThat(Json.text(refusal.body(), "message")).contains("a kubelet may not add or change");

        // The kubelet posts its status as soon as it finds it wrong.
        admin.send("PATCH", node.path() + "/status", "{\"status\": {\"nodeInfo\": {\"osImage\": \"wrong\"}}}")
                .check();
        machine.await(
                "the kubelet has posted its status",
                () -> !node.get().at("/status/nodeInfo/osImage").asString().equals("wrong"));
        assertThat(node.owned()).contains(ROLE + "ci");
    }

    @Test
    @Order(8)
    void aRollbackTakesBackATaintThatItsPermitDoesNotCover() {
        String taint = "example.com/dedicated:PreferNoSchedule";
        String wider = NEW_RULES + "  - {name: dedicate, taints: \"" + taint + "\"}\npermit: {taints: [" + ROLE
                + "*, example.com/*]}\n";
        helm("upgrade", wider, "--force-conflicts").check();
        awaitReadyWith(wider);
        assertThat(node.taints()).contains(taint);

        admin.helm("rollback", "rolecall", "2", "--namespace=rolecall").check();

        awaitReadyWith(NEW_RULES);
        assertThat(node.taints()).doesNotContain(taint);
    }

    @Test
    @Order(9)
    void switchingToTheControllerAndBackChangesNoLabelOrTaint() {
        aws.privateName = ControlPlane.REAL_NODE;
        Map<String, String> labels = node.labels();
        List<String> taints = node.taints();
        int writes = machine.cluster.audit().writesTo(node.name()).size();
        String rules = NEW_RULES;

        helm(
                        "upgrade",
                        rules,
                        "--force-conflicts",
                        "--set=mode=controller",
                        "--set=controller.tolerations[0].operator=Exists")
                .check();
        awaitControllerAtWork();
        machine.await(
                "the kubelet has said that it runs",
                () -> !admin.get(
                                "/api/v1/namespaces/rolecall/pods?labelSelector=app.kubernetes.io/component%3Dcontroller&fieldSelector=status.phase%3DRunning")
                        .path("items")
                        .isEmpty());
        assertThat(kubectl("logs", "--selector=app.kubernetes.io/component=controller", "--tail=-1")
                        .check())
                .as("three quarters of the chart's limit")
                .contains("its heap may grow to 288 MiB");
        assertThat(kubectl("get", "daemonsets,serviceaccounts", "-o", "name").check())
                .doesNotContain("daemonset", "serviceaccount/rolecall\n");
        helm("upgrade", rules).check();
        awaitReadyWith(rules);

        assertThat(node.labels()).isEqualTo(labels);
        assertThat(node.taints()).isEqualTo(taints);
        assertThat(machine.cluster.audit().writesTo(node.name())).hasSize(writes);
    }

    @Test
    @Order(10)
    void theControllerStartsOnANodeThatIsGatedAndHasNoCni() {
        // Its own rules' taint would keep it off the only node, so they lose that first.
        String rules = "version: 1\nsafety: off\ncloud: aws\nrules: [{name: role, roles: [$(tags.node-role)]}]\n";
        helm("upgrade", rules).check();
        awaitReadyWith(rules);
        admin.helm("uninstall", "rolecall", "--namespace=rolecall").check();
        machine.await(
                "no pod is left",
                () -> admin.get("/api/v1/namespaces/rolecall/pods?labelSelector=app.kubernetes.io/component!%3Dcheck")
                        .path("items")
                        .isEmpty());
        node.addTaint(LabNode.GATE + ":NoSchedule");
        node.label(ROLE + "ci", null);

        helm("install", rules, "--set=mode=controller").check();

        machine.await("the node is right", () -> node.hasRole("ci") && !node.isGated());
    }

    /** The metrics show that it has read the cloud and found nothing to do. */
    private static void awaitControllerAtWork() {
        machine.await("the controller has planned the Node", () -> {
            String metrics = RunningAgent.probe(9790, "/metrics").body();
            return metrics.contains("rolecall_controller_leader 1.0")
                    && metrics.contains("rolecall_cloud_reads_total{source=\"tags\"} 1.0")
                    && metrics.contains("rolecall_controller_unsettled_nodes 0.0");
        });
    }

    @Test
    @Order(11)
    void theImageForAJvmWorksWithTheChartsDefaultsToo() {
        helm("upgrade", NEW_RULES, "--force-conflicts", "--set=image.tag=jvm").check();
        awaitReadyWith(NEW_RULES);

        assertThat(node.hasRole("second")).isTrue();
        assertThat(Scratch.read(Path.of("/proc", pidOf(containerId()), "maps"))).contains("libjvm.so");
    }

    @Test
    @Order(12)
    void theDocumentedUninstallLeavesTheNodeAsItWasFound() {
        String nothing = "version: 1\nsafety: off\nrules: []\n";

        helm("upgrade", nothing, "--force-conflicts").check();
        awaitReadyWith(nothing);
        kubectl("rollout", "status", "daemonset/rolecall", "--timeout=2m").check();
        admin.helm("uninstall", "rolecall", "--namespace=rolecall").check();
        machine.await("the agent's pod is gone", () -> agentPod().isMissingNode());
        Launch.withoutCloud()
                .env("KUBECONFIG", admin.kubeconfig().toString())
                .run("cleanup", "--all", "--keep-keys")
                .check();

        assertThat(node.labels()).isEqualTo(labelsAtFirst);
        assertThat(node.taints()).containsExactly(NOT_READY + ":NoSchedule");
        assertThat(node.state()).isEmpty();
        assertThat(node.owned()).isEmpty();
    }
}
