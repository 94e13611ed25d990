package io.rolecall.core.inference;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.inference.MadeUpFleet.Kind;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fleets as the usual tools tag and label them. */
class InferenceTest {
    private static final String GPU = "gpu worker gpu:NoSchedule=true";

    /** For each tool, the kind of node in a pool, and what the rules should read. */
    enum Tool {
        EKS(
                "eks:nodegroup-name",
                pool -> new Kind(
                        Cloud.AWS,
                        Kind.aws(
                                        "eks:nodegroup-name=" + pool
                                                + " eks:cluster-name=shop aws:ec2:fleet-id=fleet-# k8s.io/cluster-autoscaler/enabled=true",
                                        "")
                                .tags(),
                        "group=eks-" + pool + "-%uuid",
                        "eks.amazonaws.com/nodegroup=" + pool + " eks.amazonaws.com/nodegroup-image=ami-#")),
        TERRAFORM("eks:nodegroup-name", pool -> Kind.aws("eks:nodegroup-name=" + pool + "-%terraform", "")),
        EKSCTL(
                "alpha.eksctl.io/nodegroup-name",
                pool -> Kind.aws(
                        "alpha.eksctl.io/nodegroup-name=" + pool
                                + " alpha.eksctl.io/nodegroup-type=unmanaged aws:cloudformation:stack-name=eksctl-"
                                + pool,
                        "alpha.eksctl.io/nodegroup-name=" + pool + " alpha.eksctl.io/instance-id=i-#")),
        KARPENTER(
                "karpenter.sh/nodepool",
                pool -> Kind.aws(
                        "karpenter.sh/nodepool=" + pool + " karpenter.sh/nodeclaim=" + pool
                                + "-# karpenter.k8s.aws/ec2nodeclass=default",
                        "karpenter.sh/nodepool=" + pool)),
        KOPS(
                "kops.k8s.io/instancegroup",
                pool -> Kind.aws(
                        "kops.k8s.io/instancegroup=" + pool
                                + " k8s.io/role/node=1 KubernetesCluster=shop k8s.io/cluster-autoscaler/node-template/label/kops.k8s.io/instancegroup="
                                + pool,
                        "kops.k8s.io/instancegroup=" + pool)),
        AKS(
                "aks-managed-poolName",
                pool -> new Kind(
                        Cloud.AZURE,
                        "aks-managed-poolName=" + pool
                                + " aks-managed-orchestrator=Kubernetes:1.33.2 aks-managed-createOperationID=#",
                        "group=aks-" + pool + "-%digits-vmss",
                        "agentpool=" + pool + " kubernetes.azure.com/agentpool=" + pool
                                + " kubernetes.azure.com/role=agent")),
        GKE(
                "kube-labels",
                pool -> new Kind(
                        Cloud.GCE,
                        "kube-labels=cloud.google.com/gke-boot-disk=pd,cloud.google.com/gke-nodepool=" + pool
                                + ",x=y goog-k8s-node-pool-name=" + pool + " kube-env=UNUSED-" + pool,
                        "group=gke-shop-" + pool + "-%hex-grp",
                        "cloud.google.com/gke-nodepool=" + pool)),
        RKE2(
                "group",
                pool -> new Kind(
                        Cloud.AWS,
                        "Role=agent ClusterType=rke2 Name=shop-" + pool + "-agent-rke2-nodepool join-token=UNUSED"
                                + pool,
                        "group=" + pool,
                        "node.kubernetes.io/instance-type=rke2")),
        CLOUDFORMATION(
                "group",
                pool -> new Kind(Cloud.AWS, "Name=" + pool + "-Node", "group=" + pool + "-NodeGroup-%stack", "")),
        HOME_MADE("Name", pool -> new Kind(Cloud.AWS, "Name=" + pool, "group=asg-%digits-" + pool + "-%hex", "")),
        K3S("pool", pool -> new Kind(Cloud.NONE, "", "", "pool=" + pool + " node.kubernetes.io/instance-type=k3s"));

        final String reads;

        @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
        final Function<String, Kind> pool;

        Tool(String reads, Function<String, Kind> pool) {
            this.reads = reads;
            this.pool = pool;
        }
    }

    private final MadeUpFleet fleet = new MadeUpFleet(1);

    @ParameterizedTest
    @EnumSource
    void eachPoolsNextNodeGetsWhatItsMajorityHas(Tool tool) {
        Map<String, String> pools = Map.of(
                "general-a",
                "worker",
                "general-b",
                "worker",
                "accel",
                GPU,
                "edge",
                "ingress",
                "solo",
                "bastion",
                "spare",
                "");
        pools.forEach((pool, keys) -> fleet.add(pool.equals("solo") ? 1 : 6, tool.pool.apply(pool), keys));
        fleet.add(2, tool.pool.apply("general-a"), "");
        List<String> wrong = Stream.of(
                        fleet.add(1, tool.pool.apply("general-b"), "worker wroker"),
                        fleet.add(1, tool.pool.apply("general-b"), GPU),
                        fleet.add(1, tool.pool.apply("accel"), "gpu worker"),
                        fleet.add(1, tool.pool.apply("edge"), "worker"),
                        fleet.add(1, tool.pool.apply("spare"), "test"))
                .flatMap(List::stream)
                .toList();

        String rules = fleet.draft();

        pools.forEach((pool, keys) ->
                assertThat(fleet.next(tool.pool.apply(pool))).as(rules).isEqualTo(keys));
        assertThat(fleet.outliers()).containsExactlyInAnyOrderElementsOf(wrong);
        assertThat(fleet.draft.variables()).extracting(Variable::name).containsExactly(tool.reads);
        assertThat(fleet.draft.rules()).hasSize(4);
        assertThat(rules).contains("effects: [NoSchedule]", "6 of 7 nodes").doesNotContain("wroker");
    }

    @ParameterizedTest
    @EnumSource
    void aFleetWithNoRolesGetsThemFromItsPoolsNames(Tool tool) {
        fleet.add(3, tool.pool.apply("web"), "");
        fleet.add(1, tool.pool.apply("batch"), "");
        fleet.add(3, tool.pool.apply("servers"), "control-plane control-plane:NoSchedule");

        fleet.draft();

        assertThat(fleet.draft.rules()).hasSize(tool == Tool.HOME_MADE ? 2 : 1);
        assertThat(Stream.of("web", "batch", "new", "servers").map(tool.pool).map(fleet::next))
                .containsExactly("web", "batch", tool == Tool.HOME_MADE ? "" : "new", "");
    }

    @Test
    void severalKindsOfPoolShareAClusterAndAPoolOfOneKindIsNotMistakenForOneOfAnother() {
        Kind both = Kind.aws("eks:nodegroup-name=web karpenter.sh/nodepool=batch", "");
        Kind plainGroup = new Kind(Cloud.AWS, "", "group=legacy", "");
        fleet.add(5, Tool.EKS.pool.apply("db"), "db");
        fleet.add(4, both, "web");
        fleet.add(3, Tool.KARPENTER.pool.apply("batch"), "batch");
        fleet.add(1, plainGroup, "old");

        fleet.draft();

        assertThat(Stream.of(Tool.EKS.pool.apply("db"), both, Tool.KARPENTER.pool.apply("batch"), plainGroup)
                        .map(fleet::next))
                .containsExactly("db", "web", "batch", "old");
        assertThat(fleet.outliers()).isEmpty();
    }

    @Test
    void aTagThatNamesTheRolesMakesOneRuleThatIsRequiredAndPermitsOnlyThoseRoles() {
        fleet.add(4, Kind.aws("eks:nodegroup-name=a node-role=web", ""), "web=true");
        fleet.add(4, Kind.aws("eks:nodegroup-name=b node-role=db,cache", ""), "db=true cache=true");
        fleet.add(1, Kind.aws("eks:nodegroup-name=c node-role=master", ""), "master=true");

        assertThat(fleet.draft()).contains("roleValue: \"true\"", "taints: []");

        assertThat(fleet.draft.rules()).hasSize(1);
        assertThat(fleet.next(Kind.aws("node-role=cache", ""))).isEqualTo("cache=true");
        RuleSet rules = Checkout.rules(fleet.draft()).rules();
        Function<Map<String, String>, List<Problem>> problems = tags -> Planner.plan(
                        rules,
                        Facts.given(Cloud.AWS, Map.of(), tags, "a test"),
                        NodeState.blank("next", Instant.EPOCH),
                        Instant.EPOCH)
                .problems();
        assertThat(problems.apply(Map.of("node-role", "wbe")).toString())
                .contains("is not permitted; did you mean the role \"web\"? If not, add it");
        assertThat(problems.apply(Map.of()).toString()).contains("required");
    }

    @Test
    void aRoleThatCutsAcrossThePoolsFollowsItsOwnTrait() {
        Function<String, Kind> spot =
                pool -> new Kind(Cloud.AWS, "karpenter.sh/nodepool=" + pool, "lifecycle=spot", "");
        fleet.add(4, Tool.KARPENTER.pool.apply("a"), "web");
        fleet.add(2, spot.apply("a"), "spot web");
        fleet.add(3, Tool.KARPENTER.pool.apply("b"), "db");

        fleet.draft();

        assertThat(fleet.next(spot.apply("b"))).isEqualTo("db spot");
        assertThat(fleet.outliers()).isEmpty();
    }

    @Test
    void onePoolThatServesSeveralTeamsIsDividedByTheTagThatTellsThemApart() {
        Function<String, Kind> team = name -> Kind.aws("karpenter.sh/nodepool=default Team=" + name, "");
        fleet.add(12, team.apply("shop"), "web");
        fleet.add(8, team.apply("data"), "batch");

        fleet.draft();

        assertThat(Stream.of("shop", "data").map(team).map(fleet::next)).containsExactly("web", "batch");
    }

    @Test
    void nodesInNoPoolShareARuleWhereThereAreNoServers() {
        Function<String, Kind> k3s = labels -> new Kind(Cloud.NONE, "", "", labels);
        fleet.add(6, k3s.apply(""), "worker=true");
        fleet.add(2, k3s.apply("hardware=gpu"), "gpu=true worker=true");

        fleet.draft();

        assertThat(Stream.of("", "hardware=gpu").map(k3s).map(fleet::next))
                .containsExactly("worker=true", "gpu=true worker=true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"instanceType=same", "instanceType=large"})
    void thatANodeIsNoServerDoesNotMakeItAWorker(String ofServers) {
        fleet.add(2, new Kind(Cloud.AWS, "", ofServers, ""), "control-plane=true master=true");
        fleet.add(3, new Kind(Cloud.AWS, "", ofServers, ""), "etcd=true");
        fleet.add(3, new Kind(Cloud.AWS, "", "instanceType=same", ""), "worker=true");

        assertThat(fleet.infer()).isInstanceOf(Inference.NoDraft.class);
    }

    @Test
    void aNewPoolOfServersDoesNotGetTheRoleThatEveryPoolOfWorkersHas() {
        Stream.of("a", "b").forEach(pool -> fleet.add(3, Tool.KOPS.pool.apply(pool), "worker"));
        fleet.add(3, Tool.KOPS.pool.apply("servers"), "control-plane");

        fleet.draft();

        assertThat(Stream.of("a", "servers-v2").map(Tool.KOPS.pool).map(fleet::next))
                .containsExactly("worker", "");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTagThatNamesTheRoleOutlastsItsPool(boolean hasRoles) {
        BiFunction<String, String, Kind> kind =
                (pool, role) -> Kind.aws("eks:nodegroup-name=" + pool + " node-role=" + role, "");
        fleet.add(3, kind.apply("web", "web"), hasRoles ? "web" : "");
        fleet.add(2, kind.apply("db", "db"), hasRoles ? "db db:NoSchedule" : "db:NoSchedule");
        fleet.add(1, kind.apply("db-blue", "db"), "");

        fleet.draft();

        assertThat(fleet.next(kind.apply("db-v2", "db"))).isEqualTo("db db:NoSchedule");
        assertThat(fleet.draft.variables()).extracting(Variable::name).containsExactly("node-role");
    }

    @ParameterizedTest
    @EnumSource
    void aNodeThatNobodyHasLabelledIsNoEvidenceAgainstItsPoolsRole(Tool tool) {
        fleet.add(2, tool.pool.apply("system"), "system");
        fleet.add(2, tool.pool.apply("compute"), "compute");
        fleet.add(6, tool.pool.apply("compute"), "");

        fleet.draft();

        assertThat(Stream.of("system", "compute").map(tool.pool).map(fleet::next))
                .containsExactly("system", "compute");
        assertThat(fleet.outliers()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "worker"})
    void aFactThatFitsExactlyBeatsThePoolsMajority(String ofAll) {
        Function<String, Kind> type = name -> new Kind(Cloud.AWS, "", "group=mixed instanceType=" + name, "");
        fleet.add(6, type.apply("g5.xlarge"), "gpu " + ofAll);
        fleet.add(2, type.apply("m5.large"), ofAll);

        fleet.draft();

        assertThat(Stream.of("g5.xlarge", "m5.large", "m6.large").map(type).map(fleet::next))
                .containsExactly(("gpu " + ofAll).strip(), ofAll, ofAll);
    }

    @ParameterizedTest
    @CsvSource({
        "EKS, -1a, -1b, -1c",
        "TERRAFORM, -us-east-1a, -us-east-1b, -us-east-1c",
        "AKS, z1, z2, z3",
        "GKE, -europe-west1-b, -europe-west1-c, -europe-west1-d"
    })
    void poolsThatDifferOnlyByTheirZoneGetOneRole(Tool tool, String first, String second, String next) {
        Stream.of(first, second).forEach(zone -> fleet.add(2, tool.pool.apply("web" + zone), ""));

        fleet.draft();

        assertThat(Stream.of(first, next).map(zone -> fleet.next(tool.pool.apply("web" + zone))))
                .containsExactly("web", "web");
    }

    @Test
    void rolesThatNameAZoneAreKept() {
        Stream.of("web-1a", "web-1b").forEach(pool -> fleet.add(2, Tool.EKS.pool.apply(pool), pool));

        fleet.draft();

        assertThat(fleet.next(Tool.EKS.pool.apply("web-1b"))).isEqualTo("web-1b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"eks:nodegroup-name=%s Env=prod", "node-role=%s", "Team=%s"})
    void aDraftForSomeNodesGivesTheOthersNothing(String tags) {
        Function<String, Kind> kind = name -> Kind.aws(tags.formatted(name), "");
        fleet.add(3, kind.apply("gpu"), "gpu gpu:NoExecute");
        fleet.leaveOut(kind.apply("web"));

        assertThat(fleet.draft()).contains("labels: [node-role.kubernetes.io/gpu]");

        assertThat(Stream.of("gpu", "web").map(kind).map(fleet::next)).containsExactly("gpu gpu:NoExecute", "");
    }

    @Test
    void thereIsNoDraftForNodesThatNothingTellsFromThoseThatWereLeftOutOrCouldNotBeRead() {
        MadeUpFleet partlyRead = new MadeUpFleet(2);
        Kind kind = new Kind(Cloud.AWS, "Env=prod", "instanceType=same", "");
        Stream.of(fleet, partlyRead).forEach(each -> each.add(3, kind, "gpu gpu:NoExecute"));
        fleet.leaveOut(kind);
        partlyRead.leaveOut(new Kind(Cloud.NONE, "", "", ""));

        assertThat(Stream.of(fleet, partlyRead).map(MadeUpFleet::infer)).hasOnlyElementsOfType(Inference.NoDraft.class);
    }

    @Test
    void onOpenShiftNoRoleIsMadeUpAndWorkerIsLeftToTheInstaller() {
        Function<String, Kind> pool = name -> Kind.aws("pool=" + name, "node.openshift.io/os_id=rhcos");
        fleet.add(3, pool.apply("apps"), "worker");
        assertThat(fleet.infer()).isInstanceOf(Inference.NoDraft.class);
        fleet.add(2, pool.apply("infra"), "infra worker");

        assertThat(fleet.draft())
                .contains("labels: [node-role.kubernetes.io/infra]")
                .doesNotContain("worker");

        assertThat(Stream.of("infra", "apps", "new").map(pool).map(fleet::next)).containsExactly("infra", "", "");
    }

    @Test
    void otherValuesOtherCasesAndTheOlderLabelAreKept() {
        fleet.add(5, Tool.KOPS.pool.apply("a"), "node kubernetes.io/role=node");
        fleet.add(2, Tool.KOPS.pool.apply("b"), "GPU node=true");

        fleet.draft();

        assertThat(Stream.of("a", "b").map(Tool.KOPS.pool).map(fleet::next))
                .containsExactly("kubernetes.io/role=node node", "GPU node=true");
    }

    @Test
    void ofTwoNodesTheOneWithARoleWinsAndTwoRolesWithNothingBetweenThemGetNoRule() {
        fleet.add(9, Tool.EKS.pool.apply("big"), "worker");
        fleet.add(1, Tool.EKS.pool.apply("a"), "db");
        fleet.add(1, Tool.EKS.pool.apply("a"), "");
        fleet.add(1, Tool.EKS.pool.apply("b"), "x");
        fleet.add(1, Tool.EKS.pool.apply("b"), "z");

        fleet.draft();

        assertThat(Stream.of("a", "b").map(Tool.EKS.pool).map(fleet::next)).containsExactly("db", "");
        assertThat(fleet.outliers()).hasSize(2);
    }

    @Test
    void rolesThatOnlyAMachinesOwnTagsOrASecretWouldExplainAreUnexplained() {
        for (int i = 0; i < 30; i++) {
            String role = List.of("web", "db", "cache").get(i % 3);
            fleet.add(
                    1,
                    new Kind(
                            Cloud.AWS,
                            "Name=" + role + " api-token=" + role + " build=" + i + " Team=t" + i % 2,
                            "",
                            ""),
                    role);
        }

        assertThat(fleet.infer())
                .isInstanceOfSatisfying(
                        Inference.NoDraft.class,
                        failure -> assertThat(failure.closest())
                                .hasSize(3)
                                .noneMatch(line -> line.contains("token") || line.contains("Name")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*",
                "a?",
                "yes",
                "1.10",
                "",
                " padded ",
                "a\nrules: []",
                "\" # x",
                "$(tags.Owner)",
                "${x}",
                "{a: [b]}",
                "\\",
                "日本😀",
                "\u2028\u0085\u001b[2J",
                "a|b)(",
                "!!binary <<"
            })
    void textFromTagsStaysText(String text) {
        BiFunction<String, String, Facts> tagged =
                (name, value) -> Facts.given(Cloud.AWS, Map.of(), Map.of(name, value), "");
        Kind bare = new Kind(Cloud.NONE, "", "", "");
        String name = text + "/pool";
        fleet.add(fleet.node(bare, "odd"), tagged.apply(name, text));
        fleet.add(fleet.node(bare, "even"), tagged.apply(name, "ab"));

        fleet.draft();

        assertThat(Stream.of(text, "ab", "other")
                        .map(value -> fleet.next(fleet.node(bare, ""), tagged.apply(name, value))))
                .containsExactly("odd", "even", "");
    }

    @Property(seed = "20260101", tries = 200)
    void rulesDraftedFromAFleetWithOutliersGiveEachPoolsNextNodeWhatTheOriginalRulesDo(@ForAll long seed) {
        Random random = new Random(seed);
        MadeUpFleet made = new MadeUpFleet(seed);
        List<Tool> tools = List.of(Tool.EKS, Tool.TERRAFORM, Tool.EKSCTL, Tool.KARPENTER, Tool.KOPS, Tool.AKS);
        Map<Tool, List<String>> pools = new EnumMap<>(Tool.class);
        List<String> original = new ArrayList<>();
        for (int pool = 0; pool < 2 + random.nextInt(7); pool++) {
            Tool tool = tools.get(random.nextInt(tools.size()));
            String role = random.nextBoolean() ? "p" + pool : "r" + random.nextInt(3);
            pools.computeIfAbsent(tool, _ -> new ArrayList<>()).add("p" + pool);
            original.add("{name: n%d, when: {tags: {\"%s\": \"p%d*\"}}, roles: [%s%s], taints: [%s]}"
                    .formatted(
                            pool,
                            tool.reads,
                            pool,
                            role,
                            random.nextBoolean() ? ", worker" : "",
                            random.nextInt(3) == 0 ? "\"" + Roles.PREFIX + role + "=v:NoSchedule\"" : ""));
        }
        RuleSet rules = Checkout.rules(
                        "version: 1\nroleValue: \"" + (random.nextBoolean() ? "true" : "") + "\"\nrules: " + original)
                .rules();
        Map<Kind, String> expected = new LinkedHashMap<>();
        List<String> wrong = new ArrayList<>();
        pools.forEach((tool, names) -> names.stream().map(tool.pool).forEach(kind -> {
            String keys = MadeUpFleet.given(rules, made.node(kind, ""), made.facts(kind));
            int size = 2 + random.nextInt(12);
            expected.put(kind, keys);
            made.add(size, kind, keys);
            for (int outliers = random.nextInt(1 + size / 3); outliers > 0; outliers--) {
                wrong.addAll(made.add(1, kind, List.of("typo", keys + " extra").get(random.nextInt(2))));
            }
            made.add(random.nextInt(2 * size), kind, "");
        }));

        String drafted = made.draft();

        expected.forEach((kind, keys) -> assertThat(made.next(kind)).as(drafted).isEqualTo(keys));
        assertThat(made.outliers()).containsExactlyInAnyOrderElementsOf(wrong);
    }
}
