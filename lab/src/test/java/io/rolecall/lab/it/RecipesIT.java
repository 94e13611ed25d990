package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.config.RulesFile;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.lab.Project;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each recipe, with the policy that the chart renders from it. */
class RecipesIT extends Scene {
    private static final String EXCLUDE = "node.kubernetes.io/exclude-from-external-load-balancers";

    private Path rules;

    private void use(String recipe) {
        rules = Project.path("config/recipes/" + recipe);
        release = own(Release.withRules(release.cluster(), unique("recipe"), rules));
        assertThat(RulesFile.load(rules).warnings()).isEmpty();
    }

    /** Registers a new gated node, runs its agent, and gives its roles. */
    private Set<String> join(String name, FakeCloud cloud, Map<String, String> labels, String... taints) {
        node = new LabNode(admin(), unique(name))
                .register("", labels, Shell.concat(List.of(taints), GATE).toArray(String[]::new));
        launch(cloud).rules(rules).run("run", "--once").check();
        assertThat(node.isGated()).isFalse();
        assertThat(node.problems()).isEmpty();
        assertWrites(1);
        return new NodeDocument(node.get()).state().roles();
    }

    @Quick
    @Test
    void eksNeedsNoIamForTheNodeGroupsName() {
        use("eks/rolecall.yaml");

        assertThat(join("ip", aws, Map.of("eks.amazonaws.com/nodegroup", "gitlab-worker")))
                .containsExactly("gitlab-worker");
        assertThat(node.taints()).contains(ROLE + "gitlab-worker=true:NoSchedule");
        assertThat(aws.calls()).isEmpty();
    }

    @Test
    void eksWithTagsWorksWithTheStockNodeRole() {
        use("eks/with-tags.yaml");
        aws.tagsInImds = false;

        assertThat(join("ip", aws, Map.of("eks.amazonaws.com/nodegroup", "Shop")))
                .containsExactly("shop", "worker");
        assertThat(node.taints()).containsExactly(NOT_READY);
    }

    @Test
    void karpenterKeepsItsMirroredTaintAndMayPutTheGateBack() {
        use("karpenter/rolecall.yaml");
        String mirrored = ROLE + "gpu=true:NoSchedule";

        assertThat(join(
                        "ip",
                        aws,
                        Map.of("karpenter.sh/nodepool", "gpu"),
                        mirrored,
                        "karpenter.sh/unregistered:NoExecute"))
                .containsExactly("gpu", "spot");
        RunningAgent agent = start(launch().rules(rules)).awaitReady();
        node.addTaint(GATE);
        agent.await("the gate is lifted again", () -> !node.isGated());

        assertThat(node.taints()).containsExactly(mirrored, "karpenter.sh/unregistered:NoExecute", NOT_READY);
        assertThat(node.state())
                .as("Karpenter's taint is not the agent's to release")
                .doesNotContain("taints");
    }

    @Test
    void aksEngineTurnsTheKubeletsLabelIntoBothKindsOfRole() {
        use("aks-engine/rolecall.yaml");

        join("k8s-master", aws, Map.of("kubernetes.azure.com/role", "master"));
        assertThat(node.labels()).containsEntry("kubernetes.io/role", "master").containsEntry(ROLE + "master", "");
        join("k8s-pool", aws, Map.of("kubernetes.azure.com/role", "agent"));
        assertThat(node.labels()).containsEntry("kubernetes.io/role", "agent").containsEntry(ROLE + "agent", "");
    }

    @Test
    void aksReadsThePoolsTags() {
        use("aks/rolecall.yaml");
        FakeAzure azure = own(new FakeAzure(
                FakeAzure.Shape.UNIFORM, Map.of("aks-managed-poolName", "pool1", "node-role", "ingress"), false));

        assertThat(join("aks", azure, Map.of())).containsExactly("ingress", "pool1");
    }

    @Test
    void gkeReadsThePoolsNameAndItsMetadataWithNoPermission() {
        use("gke/rolecall.yaml");
        FakeGce gce = own(new FakeGce(Map.of("node-role", "ingress")));
        gce.self.spot = true;

        assertThat(join("gke", gce, Map.of("cloud.google.com/gke-nodepool", "edge")))
                .containsExactly("edge", "ingress", "spot");
        assertThat(gce.calls(FakeGce::isCompute)).isEmpty();
    }

    @Test
    void k3sSingleNodeKeepsMasterOffAcrossRestarts() {
        use("k3s-single-node/rolecall.yaml");
        assertThat(join("pi", aws, Map.of(ROLE + "master", "true", EXCLUDE, "true")))
                .containsExactly("worker");
        RunningAgent agent = start(launch().rules(rules)).awaitReady();

        for (int restart = 0; restart < 3; restart++) {
            node.label(ROLE + "master", "true");
            agent.await("master is off again", () -> !node.hasRole("master"));
        }

        assertThat(node.labels())
                .containsOnly(entry("kubernetes.io/hostname", node.name()), entry(ROLE + "worker", "true"));
    }

    @Test
    void k3sDedicatedServerTaintsTheServerAlone() {
        use("k3s-dedicated-server/rolecall.yaml");

        assertThat(join("server", aws, Map.of(ROLE + "control-plane", "true"))).containsExactly("control-plane");
        assertThat(node.taints()).containsExactly(NOT_READY, ROLE + "control-plane:NoSchedule");
        assertThat(join("agent", aws, Map.of())).containsExactly("worker");
        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(aws.calls()).isEmpty();
    }

    @Test
    void rke2InGovCloudDedicatesItsServers() {
        use("rke2-aws/rolecall.yaml");
        aws.tagsInImds = false;
        aws.region = "us-gov-west-1";

        aws.tags().put("Role", "server");
        assertThat(join("ip", aws, Map.of(ROLE + "control-plane", "true"))).containsExactly("control-plane", "server");
        assertThat(node.taints()).contains("CriticalAddonsOnly=true:NoExecute");
        aws.tags().put("Role", "agent");
        assertThat(join("ip", aws, Map.of())).containsExactly("agent");
        assertThat(node.taints()).containsExactly(NOT_READY);
    }

    @Test
    void kubesprayFollowsItsTagsOnBothClouds() {
        use("kubespray/rolecall.yaml");
        aws.tags().put("kubespray-role", "kube_control_plane, etcd, kube_node");

        assertThat(join("ip", aws, Map.of(ROLE + "control-plane", "")))
                .containsExactly("control-plane", "etcd", "worker");
        assertThat(join("minion", own(new FakeAzure(Map.of("roles", "kube_node"))), Map.of()))
                .containsExactly("worker");
    }
}
