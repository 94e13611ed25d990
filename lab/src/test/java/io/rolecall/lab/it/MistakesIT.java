package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.daemon.Mode;
import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Project;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** Mistakes in tags that could take a cluster down, under a real scheduler and the real eviction by taints. */
class MistakesIT extends SafetyScene {
    private static final String[] ROLES = {"web", "web", "web", "db"};
    private static final String PODS = "/api/v1/namespaces/default/pods";
    private static final List<Child> CONTROLLERS = new ArrayList<>();

    /** Each one affects the first three machines at least, which is more than the default {@code maxNodes}. */
    enum Mistake {
        TAG_STRIPPED_EVERYWHERE(4, null),
        TAG_MISSPELT_ON_ONE_POOL(3, "wbe"),
        FURTHER_ROLE_ON_ONE_POOL(3, "web,cache"),
        EVICTING_TAG_EVERYWHERE(4, "batch");

        final int machines;
        final String tag;

        Mistake(int machines, String tag) {
            this.machines = machines;
            this.tag = tag;
        }

        /** A required rule notices a tag that is absent, but not one that is wrong. */
        String rules(String rules) {
            return rules.replace("[$(tags.node-role)]", "[$(tags.node-role)], required: " + (tag != null));
        }
    }

    @BeforeAll
    static void startSchedulingAndEviction() {
        List<String> flags =
                List.of("--kubeconfig=" + cluster.admin().kubeconfig(), "--secure-port=0", "--leader-elect=false");
        for (List<String> command : List.of(
                List.of(Project.tool("kube-scheduler")),
                List.of(
                        Project.tool("kube-controller-manager"),
                        // Eviction relies on an index of pods that only the node lifecycle controller makes.
                        "--controllers=taint-eviction-controller,node-lifecycle-controller,serviceaccount-controller",
                        "--node-monitor-grace-period=1h"))) {
            CONTROLLERS.add(new Child(new ProcessBuilder(Shell.concat(command, flags.toArray(String[]::new)))));
        }
        Await.until(
                "pods can be made",
                () -> cluster.admin()
                                .send("GET", "/api/v1/namespaces/default/serviceaccounts/default", "")
                                .status()
                        == 200);
    }

    @AfterAll
    static void stopSchedulingAndEviction() {
        CONTROLLERS.forEach(Child::close);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(Mode.values())
                .flatMap(mode -> Stream.of(Mistake.values()).map(mistake -> Arguments.of(mode, mistake)));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void withSafetyAMistakeIsHeldWithAnAlertAndLeavesNoTraceOnceCorrected(Mode mode, Mistake mistake) {
        serve(mode, Cloud.AWS, mistake.rules(GUARDED), ROLES);
        List<String> pods =
                machines.stream().map(each -> ordinaryPodOn(each.node())).toList();
        List<Object> asFound = keysAndRecords();
        List<String> before = scrapes();

        make(mistake);
        awaitSum("rolecall_held_nodes", mistake.machines);

        Shell.Result status = status("--exit-code");
        assertThat(status.exit()).isOne();
        assertThat(status.err()).contains(mistake.machines + " held");
        List<String> after = scrapes();
        correct();
        await("the Nodes are as they were", () -> keysAndRecords().equals(asFound));
        assertThat(pods).noneMatch(this::isEvicted);
        assertThat(processes)
                .allSatisfy(each -> assertThat(each.metric("rolecall_changes_total{op=\"remove\"}"))
                        .as("the removals, which are the gates alone")
                        .isEqualTo(mode == Mode.AGENT ? 1 : ROLES.length));
        assertThat(storedWrites(machines.getFirst().node()))
                .as("the first write, and three for the mistake")
                .isEqualTo(4);
        assertThat(status("--exit-code").exit()).isZero();
        new Promtool(Text.lowerAscii(mode.name())).assertFiresOnly("RolecallChangeHeld", before, after);
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void withoutSafetyAMistakeGoesAheadWithAnAlertThatOutlastsARestart(Mode mode, Mistake mistake) {
        serve(mode, Cloud.AWS, mistake.rules(UNGUARDED), ROLES);
        List<String> before = scrapes();

        make(mistake);
        awaitSum("rolecall_disrupted_nodes", mistake.machines);

        String cause = mistake == Mistake.FURTHER_ROLE_ON_ONE_POOL
                ? "tag node-role is \"web,cache\""
                : "tag node-role was \"web\", and is now " + (mistake.tag == null ? "absent" : Text.quote(mistake.tag));
        await(
                "an Event says why",
                () -> machines.getFirst().node().changeEvents().toString().contains(cause));
        assertThat(processes.getFirst().log()).contains(cause);
        rollOut(mistake.rules(UNGUARDED));
        awaitSum("rolecall_disrupted_nodes", mistake.machines);
        new Promtool(Text.lowerAscii(mode.name())).assertFiresOnly("RolecallManyNodesDisrupted", before, scrapes());
    }

    @ParameterizedTest
    @CsvSource({"AGENT, AZURE", "AGENT, GCE", "CONTROLLER, AZURE", "CONTROLLER, GCE"})
    void aMistakeIsHeldOnTheOtherCloudsToo(Mode mode, Cloud cloud) {
        serve(mode, cloud, GUARDED, "web", "web", "web");

        make(Mistake.TAG_MISSPELT_ON_ONE_POOL);
        awaitAll("is held", Machine::isHeld);

        assertThat(machines)
                .allMatch(each -> each.node().hasRole("web") && !each.node().hasRole("wbe"));
    }

    @Test
    void theControllerOutlivesATaintThatEvictsAllElseAndTakesItBack() {
        serve(Mode.CONTROLLER, Cloud.AWS, UNGUARDED, ROLES);
        machines.forEach(each -> makeSchedulable(each.node()));
        List<String> pods =
                machines.stream().map(each -> ordinaryPodOn(each.node())).toList();
        String controller = scheduledControllerPod();

        make(Mistake.EVICTING_TAG_EVERYWHERE);
        await("the ordinary pods are evicted", () -> pods.stream().allMatch(this::isEvicted));

        assertThat(isEvicted(controller)).isFalse();
        assertThat(isEvicted(scheduledControllerPod()))
                .as("a replica that starts meanwhile")
                .isFalse();
        correct();
        awaitAll("has lost the taint", each -> each.node().taints().isEmpty());
    }

    @Test
    void aControllerIsScheduledUnderItsRulesOwnTaintButNotOnACordonedNode() {
        install(GPU_RULES);
        LabNode cordoned = member("cordoned", "");
        admin().kubectl("cordon", cordoned.name()).check();
        LabNode tainted = member("tainted", "", GPU_TAINT);
        Stream.of(cordoned, tainted).forEach(this::makeSchedulable);

        assertThat(admin().get(scheduledControllerPod()).at("/spec/nodeName").asString())
                .isEqualTo(tainted.name());
    }

    private void make(Mistake mistake) {
        machines.subList(0, mistake.machines).forEach(each -> each.tags().compute("node-role", (_, _) -> mistake.tag));
    }

    private void correct() {
        IntStream.range(0, ROLES.length).forEach(i -> machines.get(i).tag(ROLES[i]));
    }

    private List<Object> keysAndRecords() {
        return machines.stream()
                .map(Machine::node)
                .<Object>map(each -> List.of(each.labels(), each.taints(), each.state()))
                .toList();
    }

    private List<String> scrapes() {
        return processes.stream().map(each -> each.probe("/metrics").body()).toList();
    }

    private void makeSchedulable(LabNode target) {
        target.label("kubernetes.io/os", "linux");
        admin().send(
                        "PATCH",
                        target.path() + "/status",
                        "{\"status\": {\"allocatable\": {\"cpu\": \"4\", \"memory\": \"8Gi\", \"pods\": \"20\"}}}")
                .check();
    }

    /** Gives the pod's path. */
    private String ordinaryPodOn(LabNode target) {
        String name = unique("shop");
        admin().create(PODS, """
                {"metadata": {"name": "%s"}, "spec": {"nodeName": "%s", "containers": [{"name": "shop", "image": "shop"}]}}
                """.formatted(name, target.name()));
        return PODS + "/" + name;
    }

    /** Makes a pod as the controller's Deployment would, and gives its path once the scheduler has found it a node. */
    private String scheduledControllerPod() {
        ObjectNode pod = (ObjectNode)
                admin().get("/apis/apps/v1/namespaces/" + installed().namespace() + "/deployments/rolecall-controller")
                        .at("/spec/template");
        String name = unique("controller");
        pod.withObjectProperty("metadata").put("name", name);
        admin().create(installed().pods(), Json.write(pod));
        String path = installed().pods() + "/" + name;
        Await.until(
                "the controller's pod has a node",
                () -> admin().get(path).at("/spec/nodeName").isString(),
                () -> admin().get(path).path("status").toString());
        return path;
    }

    private boolean isEvicted(String pod) {
        Kube.Response response = admin().send("GET", pod, "");
        return response.status() == 404 || response.check().path("metadata").has("deletionTimestamp");
    }
}
