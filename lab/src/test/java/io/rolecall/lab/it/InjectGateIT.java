package io.rolecall.lab.it;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Project;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** {@code injectGate}, on an apiserver that serves mutating policies, with the real DaemonSet controller as the judge. */
@Execution(ExecutionMode.SAME_THREAD)
class InjectGateIT {
    private static final String LINUX = "kubernetes.io/os";
    private static final String PODS = "/api/v1/namespaces/rolecall/pods";
    private static final AtomicInteger CASES = new AtomicInteger();

    /** Every kind of node that some setting below tells apart, by its name. */
    private static final Map<String, Map<String, String>> NODES = Map.of(
            "plain",
            Map.of(LINUX, "linux"),
            "windows",
            Map.of(LINUX, "windows"),
            "unlabelled",
            Map.of(),
            "autopilot",
            Map.of(LINUX, "linux", "cloud.google.com/autopilot-managed-node", "true"),
            "fargate",
            Map.of(LINUX, "linux", "eks.amazonaws.com/compute-type", "fargate"),
            "hybrid",
            Map.of(LINUX, "linux", "eks.amazonaws.com/compute-type", "hybrid"),
            "virtual",
            Map.of(LINUX, "linux", "type", "virtual-kubelet"),
            "gpu",
            Map.of(LINUX, "linux", "pool", "gpu", "cores", "64"),
            "ci",
            Map.of(LINUX, "linux", "pool", "ci", "cores", "many"),
            "tainted",
            Map.of(LINUX, "linux", "cores", "2"));

    private static ControlPlane cluster;
    private static Child controllers;
    private static Kube admin;

    /** Each case has a gate of its own, by which it tells when its policy is in force. */
    private final String gate = "example.com/gate-" + CASES.incrementAndGet();

    @BeforeAll
    static void start() {
        cluster = new ControlPlane(
                "--feature-gates=MutatingAdmissionPolicy=true",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true");
        admin = cluster.admin();
        controllers = new Child(new ProcessBuilder(
                Project.tool("kube-controller-manager"),
                "--kubeconfig=" + admin.kubeconfig(),
                "--secure-port=0",
                "--leader-elect=false",
                "--controllers=daemonset"));
    }

    @AfterAll
    static void stop() {
        controllers.close();
        cluster.close();
    }

    @AfterEach
    void clear() {
        admin.helm("uninstall", "rolecall", "-n", "rolecall", "--ignore-not-found")
                .check();
        admin.delete(Kube.NODES);
        admin.delete(PODS);
    }

    /** Returns once the policy gates a Node with these labels. */
    private void install(String values, Map<String, String> served) {
        admin.helm(
                        "install",
                        "rolecall",
                        Chart.PATH.toString(),
                        "--namespace=rolecall",
                        "--create-namespace",
                        "--set=injectGate=true,config.gate.taint=" + gate,
                        Chart.values(values.replace("GATE", gate)))
                .check();
        Await.until("the policy is in force", () -> wouldBeGated(served));
    }

    private boolean wouldBeGated(Map<String, String> labels) {
        ObjectNode node = Json.object();
        labels.forEach(node.putObject("metadata").put("name", "probe").putObject("labels")::put);
        return admin.create(Kube.NODES + "?dryRun=All", Json.write(node))
                .at("/spec/taints")
                .toString()
                .contains(gate);
    }

    @Test
    void theBuiltInPoolsOfEksAutoModeAreNotGated() {
        Function<String, Map<String, String>> inPool =
                pool -> Map.of(LINUX, "linux", "eks.amazonaws.com/compute-type", "auto", "karpenter.sh/nodepool", pool);
        install("{}", inPool.apply("mine"));

        assertThat(Stream.of("general-purpose", "system").map(inPool)).noneMatch(this::wouldBeGated);
    }

    /** Registers every kind of node, and gives the names of those that got the gate. */
    private Set<String> registerAll() {
        return NODES.keySet().stream()
                .filter(name -> new LabNode(admin, name)
                        .registerReady(
                                "",
                                NODES.get(name),
                                name.equals("tainted") ? new String[] {"team=a:NoSchedule"} : new String[0])
                        .taints()
                        .contains(gate + ":NoSchedule"))
                .collect(toSet());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                                  | plain gpu ci tainted
            nodeSelector: {pool: gpu}                                           | gpu
            tolerations: [{key: GATE, operator: Exists}]                        | plain gpu ci
            tolerations: [{key: GATE}, {key: team, value: a, effect: NoSchedule}] | plain gpu ci tainted
            AFFINITY [{matchExpressions: [{key: cores, operator: Gt, values: ["8"]}]}, {matchFields: [{key: metadata.name, operator: In, values: [hybrid]}]}] | gpu hybrid
            AFFINITY [{matchExpressions: [{key: pool, operator: Exists}, {key: type, operator: DoesNotExist}]}, {}] | gpu ci
            """)
    void exactlyTheNodesThatGetAnAgentAreGated(String values, String names) {
        List<String> expected = Text.pieces(names, " ");
        install(
                values.replaceFirst(
                        "AFFINITY (.*)",
                        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: $1}}}"),
                NODES.get("gpu"));

        assertThat(registerAll()).containsExactlyInAnyOrderElementsOf(expected);
        Supplier<Set<String>> withPods = () -> admin.get(PODS).findValues("matchFields").stream()
                .map(fields -> fields.at("/0/values/0").asString())
                .collect(toSet());
        Await.until(
                "the DaemonSet has pods for those nodes alone",
                () -> withPods.get().equals(Set.copyOf(expected)),
                () -> withPods.get().toString());
    }

    @Test
    void withAnAffinityThatForgetsThemFargateAndVirtualNodesAreStillNotGated() {
        install("affinity: null", NODES.get("plain"));

        assertThat(registerAll()).containsExactlyInAnyOrder("plain", "hybrid", "gpu", "ci", "tainted");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "pool=gpu",
                "pool, pool != ci",
                "pool in (gpu, ci),!type",
                "pool notin (ci),kubernetes.io/os==linux"
            })
    void exactlyTheOrdinaryNodesThatTheControllerSelectsAreGated(String selector) {
        install("{mode: controller, controller: {selector: \"" + selector + "\"}}", NODES.get("gpu"));

        Set<String> gated = registerAll();

        assertThat(gated)
                .containsExactlyInAnyOrderElementsOf(
                        admin.kubectl("get", "nodes", "-o", "name", "--selector=" + selector)
                                .check()
                                .lines()
                                .map(line -> line.replace("node/", ""))
                                .filter(name -> !List.of("fargate", "hybrid", "virtual", "autopilot")
                                        .contains(name))
                                .toList());
    }

    @Test
    void aKubeletCannotRegisterWithoutTheGateAndTheAgentLiftsItForGood() {
        install("{}", NODES.get("plain"));
        LabNode weak = cluster.newKubelet().register("", NODES.get("plain"), gate + ":PreferNoSchedule");
        LabNode honest = cluster.newKubelet().register("", NODES.get("plain"), gate + "=true:NoSchedule");
        assertThat(weak.taints()).contains(gate + ":NoSchedule");
        assertThat(honest.taints()).filteredOn(taint -> taint.startsWith(gate)).hasSize(1);

        try (FakeAws aws = new FakeAws(Map.of("node-role", "worker"))) {
            new HelmRelease(cluster, "rolecall")
                    .agent(weak, aws)
                    .run("run", "--once")
                    .check();
        }

        assertThat(weak.hasRole("worker")).isTrue();
        assertThat(weak.taints()).containsExactly(Scene.NOT_READY);
    }

    @Test
    void anUninstallStopsTheGateBeforeThePodsThatLiftIt() {
        install("{}", NODES.get("plain"));
        String bindings = "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicybindings";
        String before = admin.get(bindings).at("/metadata/resourceVersion").asString();

        admin.helm("uninstall", "rolecall", "-n", "rolecall").check();

        assertThat(firstDeletion(bindings, before)).isLessThan(firstDeletion("/apis/apps/v1/daemonsets", before));
        assertThat(admin.get(bindings).path("items")).isEmpty();
        Await.until("new nodes are not gated", () -> !wouldBeGated(NODES.get("plain")));
    }

    /** All kinds are in one etcd here, so their versions tell the order of events. */
    private static long firstDeletion(String path, String since) {
        try (Stream<String> events = admin.watch(path + "?watch=true&timeoutSeconds=30&resourceVersion=" + since)) {
            return events.map(line -> Json.parseObject(line).orElseThrow())
                    .filter(event -> Json.text(event, "type").equals("DELETED"))
                    .map(event -> Long.parseLong(
                            event.at("/object/metadata/resourceVersion").asString()))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
