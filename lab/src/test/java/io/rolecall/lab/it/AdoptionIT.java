package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.GceInstance;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** From a fleet whose roles were set by hand to a working installation, and back. */
class AdoptionIT extends FleetScene {
    private static final String POOL_LABEL = "eks.amazonaws.com/nodegroup";
    private static final Map<String, String> ROLE_OF_POOL = Map.of(
            "general-a",
            "worker",
            "general-b",
            "worker",
            "accel",
            "gpu",
            "edge",
            "ingress",
            "data",
            "db",
            "solo",
            "bastion");

    private final Path directory = Scratch.directory("adoption");

    /** A Node in a pool, with these roles. The role gpu comes with its taint. */
    private LabNode inherited(String pool, String... roles) {
        Ec2Instance instance = aws.launch(Map.of(
                "eks:nodegroup-name", pool, "eks:cluster-name", "shop", "Name", unique("shop"), "Owner", "UNUSED"));
        Map<String, String> labels =
                new HashMap<>(Map.of("fleet", fleet, POOL_LABEL, pool, "kubernetes.io/os", "linux"));
        Stream.of(roles).forEach(role -> labels.put(ROLE + role, "true"));
        return new LabNode(admin(), instance.privateName)
                .registerReady(
                        instance.providerId(),
                        labels,
                        List.of(roles).contains("gpu") ? new String[] {GPU_TAINT} : new String[0]);
    }

    private static List<String> roles(LabNode target) {
        return target.labels().keySet().stream()
                .filter(key -> key.startsWith(ROLE))
                .map(key -> key.substring(ROLE.length()))
                .toList();
    }

    private void runAgent(HelmRelease helm, LabNode target, String pool) {
        try (FakeAws machine = new FakeAws(Map.of("eks:nodegroup-name", pool))) {
            helm.agent(target, machine).run("run", "--once").check();
        }
    }

    /** It has no providerID, so that any fake's metadata service can be its own. */
    private LabNode joining() {
        return new LabNode(admin(), unique("new")).register();
    }

    @Test
    void initPlanDoctorAndHelmTakeFortyNodesInSixPoolsWithSevenWrongToWorkingRules() {
        ControlPlane cluster = own(new ControlPlane());
        HelmRelease helm = new HelmRelease(cluster, "rolecall");
        release = helm.release();
        Map.of("general-a", 9, "general-b", 8, "accel", 5, "edge", 5, "data", 5, "solo", 1)
                .forEach(
                        (pool, size) -> IntStream.range(0, size).forEach(_ -> inherited(pool, ROLE_OF_POOL.get(pool))));
        List<LabNode> wrong = List.of(
                inherited("general-a"),
                inherited("general-a"),
                inherited("general-a", "worker", "wroker"),
                inherited("general-b", "gpu"),
                inherited("accel", "worker"),
                inherited("edge", "ingres"),
                inherited("data"));
        String before = admin().get(Kube.NODES).path("items").toString();

        Path cases = directory.resolve("cases.yaml");
        Shell.Result init = operator().run("init", "--cases", cases.toString());
        String rules = init.check();
        assertThat(init.err().lines().filter(line -> line.contains("outlier ")))
                .hasSize(4)
                .allMatch(line -> wrong.stream().anyMatch(each -> line.contains(each.name() + " ")));
        assertThat(init.err()).contains("there is no role yet on 3 nodes");
        assertThat(rules + init.err() + Scratch.read(cases))
                .contains("roleValue: \"true\"")
                .doesNotContain("UNUSED", "nodeLabels");
        operator().rules(rules).run("check", "--strict").check();
        assertThat(operator().rules(rules).run("test", cases.toString()).check())
                .contains("6 cases: 6 passed");

        assertThat(operator().rules(rules).run("plan", "--all").check())
                .contains("on 6 of 40 nodes", "keys that no rule asks for on 4 nodes", "label " + ROLE + "wroker=true");
        assertThat(operator().rules(rules).run("doctor").check())
                .contains("dry runs on 4 nodes are admitted")
                .doesNotContain("skipped");
        assertThat(admin().get(Kube.NODES).path("items").toString())
                .as("nothing has been written")
                .isEqualTo(before);

        helm.deploy(rules);
        ROLE_OF_POOL.forEach((pool, role) -> {
            LabNode next = joining();
            runAgent(helm, next, pool);
            assertThat(roles(next)).containsExactly(role);
            assertThat(next.taints().contains(GPU_TAINT)).isEqualTo(role.equals("gpu"));
            assertThat(next.isGated()).isFalse();
        });

        LabNode retagged = new LabNode(admin(), unique("old"))
                .registerReady("", Map.of(ROLE + "gpu", "true", ROLE + "wroker", ""), GPU_TAINT);
        helm.deploy(rules.replaceAll("(?m)^  # (- name|  remove)", "  $1"));
        runAgent(helm, retagged, "general-a");
        assertThat(roles(retagged)).containsExactly("worker");
        assertThat(retagged.taints()).isEmpty();

        helm.deploy(rules.replaceFirst("(?s)rules:\n.*", "rules: []\n" + NO_SAFETY));
        runAgent(helm, retagged, "general-a");
        assertThat(roles(retagged)).containsExactly("gpu", "wroker");
        assertThat(retagged.taints()).containsExactly(GPU_TAINT);
    }

    @Quick
    @Test
    void aSnapshotGivesTheSameDraftAndWithNoCredentialsThePoolsLabelsStandIn() {
        useOwnCluster();
        Stream.of("accel", "accel", "edge").forEach(pool -> inherited(pool, ROLE_OF_POOL.get(pool)));
        Path snapshot = Scratch.file(
                "facts.json", operator().run("facts", selector, "-o", "json").check());

        assertThat(laptop().run("init", selector, "--facts", snapshot.toString())
                        .check())
                .isEqualTo(operator().run("init", selector).check());

        Shell.Result blind = laptop().run("init", selector);
        assertThat(blind.check()).contains("nodeLabels: {" + POOL_LABEL + ": accel}");
        assertThat(blind.err()).contains("goes by the Nodes' labels, which a kubelet can choose", "credentials");
        assertThat(laptop().run("init", selector, "--cases", snapshot.toString())
                        .err())
                .contains("overwrites nothing");
    }

    @Test
    void whereNothingExplainsTheRolesThereIsNoDraft() {
        useOwnCluster();
        IntStream.range(0, 6).forEach(i -> inherited("only", "role" + i % 3));

        Shell.Result result = operator().run("init", selector);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("nothing explains the roles", "coming closest: tag eks:nodegroup-name");
    }

    @Test
    void onAzureTheTagsNameMayBeInAnyCase() {
        useOwnCluster();
        FakeAzure azure = own(new FakeAzure(FakeAzure.Shape.VM, Map.of(), false));
        Map.of("poolName", "web", "POOLNAME", "db").forEach((tag, pool) -> {
            String name = unique("vm");
            member(
                            name,
                            azure.launch(FakeAzure.Shape.VM, name, Map.of(tag, pool))
                                    .providerId())
                    .label(ROLE + pool, "");
        });

        assertThat(Launch.on(azure)
                        .env("KUBECONFIG", admin().kubeconfig().toString())
                        .run("init", selector)
                        .check())
                .containsIgnoringCase("roles: [\"$(tags.poolName|slug)\"]")
                .containsOnlyOnce("\n  - name");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onComputeEngineTheDraftReadsOnlyTheKindOfTagThatItNeedsAndShowsNoSecret(boolean asLabel) {
        useOwnCluster();
        FakeGce gce = own(new FakeGce(Map.of()));
        for (String pool : List.of("web", "db")) {
            GceInstance instance = gce.launch(unique("gke"), Map.of("db-password", "UNUSED" + pool));
            (asLabel ? instance.labels : instance.attributes).put("pool", pool);
            member(instance.name, instance.providerId()).label(ROLE + pool, "");
        }
        Launch command = Launch.awayFrom(gce)
                .env("GOOGLE_APPLICATION_CREDENTIALS", FakeGce.loginFile().toString())
                .env("KUBECONFIG", admin().kubeconfig().toString());

        Shell.Result result = command.run("init", selector);

        assertThat(result.check().contains("gce: {tags: [labels]}")).isEqualTo(asLabel);
        assertThat(result.toString()).contains("$(tags.pool|slug)").doesNotContain(GceInstance.SECRET, "UNUSED");
        assertThat(command.rules(result.out()).run("plan", selector).check())
                .endsWith("Plan: no changes on 2 nodes.\n");
    }

    @Test
    void planAndStatusListTheKeysThatAReplacementWouldLack() {
        LabNode covered = inherited("general-a", "worker");
        LabNode uncovered = inherited("accel", "gpu", "control-plane");
        String rules =
                "version: 1\nrules: [{name: w, when: {tags: {\"eks:nodegroup-name\": general-a}}, roles: worker}]";

        Shell.Result plan = operator().rules(rules).run("plan", selector, "--exit-code");
        JsonNode json = json(operator().rules(rules).run("plan", selector, "-o", "json"));

        assertThat(plan.check()).endsWith("Plan: no changes on 2 nodes; keys that no rule asks for on 1 node.\n");
        assertThat(entry(json, covered).path("unmanaged")).isEmpty();
        assertThat(entry(json, uncovered).path("unmanaged"))
                .map(key -> Json.text(key, "kind") + " " + Json.text(key, "key") + "=" + Json.text(key, "value"))
                .containsExactly("label " + ROLE + "gpu=true", "taint " + ROLE + "gpu=true");
        assertThat(laptop().rules(rules).run("status", uncovered.name()).check())
                .containsSubsequence("would lack them", "taint " + GPU_TAINT);
        assertThat(operator().rules(rules).run("status", covered.name()).check())
                .doesNotContain(ROLE);
        assertThat(laptop().rules(rules).run("status", covered.name()).check())
                .contains("cannot be told from here")
                .doesNotContain("would lack them");
    }

    @Test
    void planRemarksOnARolesValueThatDiffersFromThatOfThePool() {
        String pool = unique("pool");
        inherited(pool, "worker");
        inherited(pool, "worker");
        LabNode bare = inherited(pool);
        String rules = "version: 1\nrules: [{name: w, roles: worker}]\n";

        for (String choice : List.of(selector, "--node=" + bare.name())) {
            assertThat(operator().rules(rules).run("plan", choice).check())
                    .contains("would get the value \"\", but it is \"true\" on 2 other nodes of the pool " + pool);
            assertThat(operator()
                            .rules(rules + "roleValue: \"true\"")
                            .run("plan", choice)
                            .check())
                    .doesNotContain("Remarks");
        }
    }

    @Test
    void cleanupNamesThePodsThatItWouldStrandAndWithKeepKeysRemovesOnlyTheRecord() {
        LabNode target = member(unique("node"), "");
        apply(GPU_RULES, target, "gpu");
        admin().create(release.pods(), """
                {"metadata": {"name": "trainer-%1$s"}, "spec": {"nodeName": "%2$s", "serviceAccountName": "rolecall",
                 "nodeSelector": {"fleet": "%1$s", "%3$sgpu": ""}, "containers": [{"name": "c", "image": "i"}]}}
                """.formatted(fleet, target.name(), ROLE));
        Map<String, String> labels = target.labels();

        assertThat(laptop().run("cleanup", selector, "--dry-run").check())
                .containsSubsequence("trainer-" + fleet, "would have no other node", "would remove label");
        target.addTaint(GATE);
        Shell.Result kept = laptop().run("cleanup", selector, "--keep-keys");

        assertThat(kept.check()).isEmpty();
        assertThat(kept.err()).contains("the gate stays on 1 node", "1 of 1 cleaned up");
        assertThat(target.labels()).isEqualTo(labels);
        assertThat(target.taints()).containsExactly(GPU_TAINT, GATE);
        assertThat(target.get().at("/metadata/annotations")).isEmpty();
    }

    @Test
    void keepKeysForOneInstallationLeavesAnothersRecord() {
        LabNode target = member(unique("node"), "");
        apply(GPU_RULES, target, "web");
        useOwnRelease(GPU_RULES);
        apply(GPU_RULES, target, "db");

        laptop().run("cleanup", selector, "--keep-keys", "--instance", release.namespace())
                .check();

        assertThat(roles(target)).containsExactly("db", "web");
        assertThat(target.owned()).containsExactly(ROLE + "web");
        assertThat(target.state()).doesNotContain(release.namespace());
    }

    @Test
    void aDryRunCountsTheChangesThatItWouldMake() {
        node.register();
        RunningAgent agent = start(launch().flags("--dry-run")).awaitReady();
        assertThat(agent.metric("rolecall_dry_run_changes")).isEqualTo(2);

        node.label(ROLE + "worker", "");

        agent.await("only the gate is left", () -> agent.metric("rolecall_dry_run_changes") == 1);
    }
}
