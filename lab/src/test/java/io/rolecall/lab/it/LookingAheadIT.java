package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.yaml.YamlFile;
import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What the commands say of the nodes and the workloads that are yet to come, and of those that they were not asked about. */
class LookingAheadIT extends FleetScene {
    private static final String TEMPLATE_TAG = "k8s.io/cluster-autoscaler/node-template/";

    private LabNode inGroup(String group, String role, String... taints) {
        Ec2Instance instance = aws.launch(Map.of("node-role", role, "aws:autoscaling:groupName", group));
        return member(instance.privateName, instance.providerId(), taints);
    }

    @Test
    void aRenameNamesTheWorkloadsThatWouldHaveNoNodeNowOrOnceTheNodesAreReplaced() {
        useOwnCluster();
        machine("general").label(ROLE + "worker", "");
        String pods =
                "{metadata: {labels: {a: b}}, spec: {restartPolicy: %s, nodeSelector: {%s: ''}, containers: [{name: c, image: i}]}}";
        admin().apply("""
                {apiVersion: batch/v1, kind: CronJob, metadata: {name: monthly, namespace: default}, spec: {schedule: '@monthly', jobTemplate: {spec: {template: %s}}}}
                """.formatted(pods.formatted("Never", ROLE + "worker")));
        Map.of("Deployment", "worker", "StatefulSet", "general")
                .forEach((kind, role) -> admin().apply("""
                {apiVersion: apps/v1, kind: %s, metadata: {name: idle, namespace: default}, spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: %s}}
                """.formatted(kind, pods.formatted("Always", ROLE + role))));

        assertThat(operator().run("plan", "--all").check())
                .contains(
                        "Deployment default/idle, once the nodes are replaced",
                        "CronJob default/monthly, once the nodes are replaced",
                        "2 workloads with no node")
                .doesNotContain("StatefulSet");
        String sweeping = "version: 1\nrules: [{name: r, removeLabels: '" + ROLE + "*', roles: $(tags.node-role)}]";
        assertThat(json(operator().rules(sweeping).run("plan", "--all", "-o", "json"))
                        .path("strandedWorkloads"))
                .hasSize(2)
                .allMatch(workload -> workload.path("atOnce").booleanValue());

        admin().apply(Scratch.read(Project.path("manifests/preview/rbac.yaml")).replace("[cronjobs]", "[jobs]"));
        admin().awaitAccess(true, "ci", "rolecall-preview", "list", "nodes");
        Path kubeconfig = admin().access()
                .kubeconfig("{token: " + admin().access().token() + ", as: ci, as-groups: [rolecall-preview]}");
        assertThat(operator()
                        .env("KUBECONFIG", kubeconfig.toString())
                        .run("plan", "--all")
                        .check())
                .contains("not checked: these credentials may not list Deployments", "workloads not checked");
    }

    @Test
    void theAutoscalersTagsThatEachGroupLacksAreListed() {
        inGroup("accel", "gpu");
        inGroup("front", "web");
        inGroup("mixed", "web");
        inGroup("mixed", "db");
        aws.otherGroups.put("accel", Map.of(TEMPLATE_TAG + "label/" + ROLE + "gpu", ""));
        aws.otherGroups.put("front", Map.of(TEMPLATE_TAG + "label/" + ROLE + "web", ""));
        aws.otherGroups.put("mixed", Map.of());
        aws.allowed.add("autoscaling:DescribeAutoScalingGroups");

        Shell.Result result = operator().rules(GPU_RULES).run("plan", selector, "-o", "autoscaler-tags");

        assertThat(result.check().lines()).containsExactly("# accel", TEMPLATE_TAG + "taint/" + GPU_TAINT);
        assertThat(result.err()).contains("tags are missing on 1 of 3 groups");
        assertThat(laptop().rules(GPU_RULES)
                        .run("plan", selector, "-o", "autoscaler-tags")
                        .exit())
                .isEqualTo(1);
    }

    @Test
    void aDraftForOnePoolGivesTheOtherNodesNothing() {
        useOwnCluster();
        LabNode chosen = inGroup("accel", "gpu", ROLE + "gpu=true:NoExecute");
        chosen.label(ROLE + "gpu", "");
        chosen.label("chosen", "yes");
        inGroup("front", "web");

        String rules = operator().run("init", "-l", "chosen=yes").check();

        assertThat(rules).contains("NoExecute");
        assertThat(operator().rules(rules).run("plan", "--all").check()).contains("no changes on 2 nodes");
    }

    @Test
    void onAutoModeTheDraftGoesByTheLabelsSinceNoAgentCouldReadTheTags() {
        useOwnCluster();
        for (String pool : List.of("web", "db")) {
            Ec2Instance instance = aws.launch(Map.of("eks:kubernetes-node-pool-name", pool));
            instance.tagsInImds = false;
            new LabNode(admin(), instance.privateName)
                    .registerReady(
                            instance.providerId(),
                            Map.of("eks.amazonaws.com/compute-type", "auto", "karpenter.sh/nodepool", pool));
        }

        Shell.Result result = operator().run("init");

        assertThat(result.check())
                .contains("$(nodeLabels.karpenter.sh/nodepool|slug)")
                .doesNotContain("tags.", "tags:");
        assertThat(result.err()).contains("Auto Mode");
    }

    @Test
    void oneInstallationsGlobSparesTheInheritedKeysThatAnotherAsksFor() {
        LabNode target = member(unique("node"), "", GPU_TAINT);
        Stream.of("gpu", "stray").forEach(role -> target.label(ROLE + role, ""));
        apply(GPU_RULES, target, "gpu");
        String sweeping = "version: 1\n" + NO_SAFETY + "rules: [{name: sweep, removeLabels: '" + ROLE
                + "*', removeTaints: '" + ROLE + "*'}]\n";
        useOwnRelease(sweeping);

        apply(sweeping, target, "gpu");

        assertThat(target.labels()).containsKey(ROLE + "gpu").doesNotContainKey(ROLE + "stray");
        assertThat(target.taints()).containsExactly(GPU_TAINT);
    }

    @Test
    void aSelectorThatMatchesNothingIsNoSignOfHealth() {
        assertThat(laptop().run("status", "--exit-code", selector).exit()).isEqualTo(1);
    }

    @Test
    void whereTolerationsAreMergedAValueKeepsTheOneThatMovesTheControllerOffAFailedNode() {
        Kube admin = own(new ControlPlane("--enable-admission-plugins=PodTolerationRestriction"))
                .admin();
        admin.create(
                "/api/v1/namespaces/default/serviceaccounts", "{\"metadata\": {\"name\": \"rolecall-controller\"}}");
        Function<Boolean, List<String>> admitted = everyTaint -> {
            String manifests = Chart.template(
                            "--show-only=templates/controller.yaml", Chart.values("""
                    mode: controller
                    controller: {tolerateEveryNoExecute: %s}
                    config: {version: 1, rules: [{name: r, taints: "node-role.kubernetes.io/db=true:NoExecute"}]}
                    """.formatted(everyTaint)))
                    .check();
            String deployment = Stream.of(manifests.split("(?m)^---\n"))
                    .filter(text -> text.contains("\nkind: Deployment"))
                    .findFirst()
                    .orElseThrow();
            ObjectNode pod = YamlFile.read(Scratch.file("deployment.yaml", deployment))
                    .typedAsHelm()
                    .withObject("/spec/template");
            pod.withObjectProperty("metadata").put("name", "tried");
            return admin.create("/api/v1/namespaces/default/pods?dryRun=All", Json.write(pod))
                    .at("/spec/tolerations")
                    .valueStream()
                    .filter(each -> Json.text(each, "effect").equals("NoExecute"))
                    .map(each -> Json.text(each, "key") + " "
                            + each.path("tolerationSeconds").asString(""))
                    .toList();
        };

        assertThat(admitted.apply(true)).doesNotContain("node.kubernetes.io/unreachable 300");
        assertThat(admitted.apply(false))
                .contains("node.kubernetes.io/unreachable 300", ROLE + "db ")
                .doesNotContain(" ");
    }
}
