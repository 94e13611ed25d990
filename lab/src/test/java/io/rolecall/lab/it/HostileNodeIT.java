package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.json.Json;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.FakeServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a kubelet's own credential can do to its Node, and that none of it stops Rolecall or keeps a role. The tests run one at a time,
 * since several such Nodes at once would slow the apiserver past Rolecall's time limits.
 */
@Execution(ExecutionMode.SAME_THREAD)
@Isolated("The apiserver gives a write 34 seconds, which these huge Nodes can use up if other tests share the cores.")
class HostileNodeIT extends ControllerScene {
    private static final String RULES = QUICK + """
            rules:
              - {name: role, roles: [$(tags.node-role)]}
              - {name: jail, when: {roles: jail}, taints: ["node-role.kubernetes.io/jail:NoSchedule"]}
              - {name: flag, when: {nodeLabels: {flag: never}}, roles: [flagged]}
            """;
    private static final String JAIL_TAINT = ROLE + "jail:NoSchedule";

    private LabNode kubelet;
    private LabNode target;
    private Map<String, String> tags;

    enum Mode {
        AGENT,
        CONTROLLER
    }

    /** Each of these is within what the apiserver stores, and beyond what a parser takes by default. */
    enum Oddity {
        DEEP_MANAGED_FIELDS,
        LONG_CONDITION_TYPE,
        LONG_CONDITION_MESSAGE;

        void inflict(LabNode kubelet) {
            String fields = "{\"f:a\":".repeat(5000) + "{}" + "}".repeat(5000);
            switch (this) {
                case LONG_CONDITION_TYPE -> setCondition(kubelet, "T".repeat(50_001), "");
                case LONG_CONDITION_MESSAGE -> setCondition(kubelet, "Odd", "<".repeat(1_450_000));
                case DEEP_MANAGED_FIELDS ->
                    kubelet.kube()
                            .send("PATCH", kubelet.path(), """
                            {"metadata": {"managedFields": [{"manager": "odd", "operation": "Update", "apiVersion": "v1",
                              "fieldsType": "FieldsV1", "fieldsV1": %s}]}}
                            """.formatted(fields))
                            .check();
            }
        }
    }

    /** Names of labels, as few as will do, since the apiserver's time for a write grows with the square of their number. */
    private static Stream<String> tooManyToKeep() {
        return IntStream.range(10_000, 31_000).mapToObj(i -> "k".repeat(50) + i);
    }

    /** Without its managedFields, the apiserver does not spend half a minute on tracking these. */
    static String patchOfTooManyLabels() {
        return tooManyToKeep()
                .map(name -> "\"" + name + "\":\"\"")
                .collect(joining(",", "{\"metadata\":{\"managedFields\":[{}],\"labels\":{", "}}}"));
    }

    /** Makes the Node as large as etcd allows. */
    static void fillStatus(LabNode kubelet) {
        int fits = 1_500_000;
        for (int step = 65_536; step > 0; step /= 2) {
            fits += setCondition(kubelet, "Odd", "x".repeat(fits + step)).status() == 200 ? step : 0;
        }
    }

    private static Kube.Response setCondition(LabNode kubelet, String type, String message) {
        return kubelet.kube().send("PATCH", kubelet.path() + "/status", """
                {"status": {"conditions": [{"type": "%s", "status": "True", "message": "%s"}]}}
                """.formatted(type, message));
    }

    /** Starts Rolecall for a kubelet's Node, and returns once that has the role {@code vault}. */
    private RunningAgent serve(Mode mode) {
        kubelet = release.cluster().newKubelet();
        target = new LabNode(admin(), kubelet.name());
        Ec2Instance instance = aws.launch(Map.of());
        instance.privateName = kubelet.name();
        tags = mode == Mode.AGENT ? aws.tags() : instance.tags;
        tags.put("node-role", "vault");
        kubelet.register(mode == Mode.AGENT ? "" : instance.providerId(), Map.of("fleet", fleet));
        RunningAgent process = mode == Mode.AGENT
                ? start(Launch.on(aws)
                        .inPod(target.name(), release.agentOn(target.name()))
                        .rules(RULES))
                : run(controller(RULES));
        awaitRight(process, target, "vault");
        return process;
    }

    /** A Node's labels and taints, as text. Some of these Nodes are beyond the limits of the lab's usual parser. */
    static String keysOf(LabNode node) {
        int any = Integer.MAX_VALUE;
        StreamReadConstraints unlimited = StreamReadConstraints.builder()
                .maxNameLength(any)
                .maxNumberLength(any)
                .maxNestingDepth(any)
                .build();
        JsonNode whole = new JsonMapper(
                        JsonFactory.builder().streamReadConstraints(unlimited).build())
                .readTree(node.kube().text(node.path()));
        return whole.required("metadata").path("labels").toString() + whole.at("/spec/taints");
    }

    private void assertRevoked(RunningAgent process, String... expected) {
        tags.put("node-role", "jail");
        process.await("the role is revoked", () -> {
            String keys = keysOf(target);
            return !keys.contains(ROLE + "vault") && Stream.of(expected).allMatch(keys::contains);
        });
    }

    private void assertJailed(RunningAgent process) {
        assertRevoked(process, "\"key\":\"" + ROLE + "jail\"");
    }

    @AfterEach
    void deleteTheNode() {
        admin().delete(target.path());
    }

    static Stream<Arguments> oddities() {
        return Stream.of(Mode.values())
                .flatMap(mode -> Stream.of(Oddity.values()).map(oddity -> Arguments.of(mode, oddity)));
    }

    @ParameterizedTest
    @MethodSource("oddities")
    void anOddNodeStopsNeitherRolecallNorItsCommands(Mode mode, Oddity oddity) {
        RunningAgent process = serve(mode);

        oddity.inflict(kubelet);

        assertJailed(process);
        assertThat(process.metric("rolecall_apiserver_errors_total")).isZero();
        process.close();
        if (mode == Mode.CONTROLLER) {
            assertThat(laptop().heap(48).run("status", selector).check()).contains(target.name());
            assertThat(operator().heap(352).rules(RULES).run("plan", selector).check())
                    .contains("1 node");
            assertThat(laptop().heap(352).run("cleanup", selector, "--yes").check())
                    .contains("remove label " + ROLE + "jail");
        }
    }

    @Test
    void aNodeThatIsTooLargeToReadIsAProblemForThatNodeAlone() {
        RunningAgent controller = serve(Mode.CONTROLLER);
        String labels = patchOfTooManyLabels();
        assertThat(kubelet.kube().send("PATCH", target.path(), labels).body().toString())
                .contains("more than 2000 labels");

        admin().send("PATCH", target.path(), labels).check();

        LabNode other = machine("web", GATE);
        awaitRight(controller, other, "web");
        assertThat(controller.log()).containsPattern(target.name() + ": .*the Node cannot be read");
        assertThat(laptop().heap(48).run("status", selector).check())
                .containsPattern(target.name() + " .*cannot be read");
        controller.close();
        for (Shell.Result result : List.of(
                operator().heap(352).rules(RULES).run("plan", selector),
                laptop().heap(352).run("approve", selector),
                laptop().heap(352).run("resume", selector),
                laptop().heap(352).run("cleanup", selector, "--yes"))) {
            assertThat(result.exit()).isOne();
            assertThat(result.err()).contains(target.name() + ": the Node cannot be read");
        }
        assertThat(other.hasRole("web")).isFalse();
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void theMostThatAKubeletMayAddKeepsNoRole(Mode mode) {
        RunningAgent process = serve(mode);
        assertThatThrownBy(() -> kubelet.annotate("padding", "é".repeat(66_000)))
                .hasMessageContaining("more than 128 KiB");
        ObjectNode patch = Json.object();
        for (int i = 0; i < 1990; i++) {
            patch.withObject("/metadata/labels").put("a".repeat(50) + ".b".repeat(100) + "/" + "k".repeat(55) + i, "");
            patch.withObject("/metadata/annotations").put("k" + i, "x".repeat(60));
        }
        patch.withObject("/metadata").putArray("managedFields").addObject();

        kubelet.kube().send("PATCH", target.path(), Json.write(patch)).check();

        assertJailed(process);
        assertThat(target.owned()).contains(JAIL_TAINT);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void fullAnnotationsKeepNoRoleAndGainNoLabelThatIsNotOnRecord(Mode mode) {
        RunningAgent process = serve(mode);
        int used = Json.strings(target.get().at("/metadata/annotations")).entrySet().stream()
                .mapToInt(each -> each.getKey().length() + each.getValue().length())
                .sum();

        target.annotate("p", "x".repeat(256 * 1024 - used - 1));

        assertJailed(process);
        process.await("the rest is reported", () -> target.warnings().toString().contains("annotations are too full"));
        assertThat(target.hasRole("jail")).isFalse();
        target.annotate("p", null);
        awaitRight(process, target, "jail");
    }

    @Test
    void aNodeThatIsAsLargeAsEtcdAllowsKeepsNoRole() {
        RunningAgent controller = serve(Mode.CONTROLLER);
        fillStatus(kubelet);

        assertRevoked(controller);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aNodeThatChangesBeforeEveryWriteKeepsNoRoleAndNobodyLosesATaint(Mode mode) {
        serve(mode).close();
        // The record then holds characters that the apiserver escapes in its own way.
        tags.put("node-role", "<&>");
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        RunningAgent process = mode == Mode.AGENT
                ? start(Launch.on(aws)
                        .inPod(target.name(), release.agentOn(target.name()).through(proxy))
                        .rules(RULES))
                : run(controller(RULES, installed().unbound().through(proxy)).flags("--no-leader-election"));
        awaitProblem(process, target, "<&>");
        AtomicInteger changes = new AtomicInteger();

        proxy.inject(
                call -> call.method().equals("PATCH") && call.path().equals(target.path()),
                FakeServer.ALWAYS,
                right -> {
                    String value = String.valueOf(changes.incrementAndGet());
                    setCondition(kubelet, "Busy", value).check();
                    kubelet.label("flag", value);
                    target.addTaint("other" + value + ":NoSchedule");
                    return right.get();
                });

        assertJailed(process);
        process.close();
        assertThat(target.taints())
                .filteredOn(taint -> taint.startsWith("other"))
                .hasSizeGreaterThanOrEqualTo(5);
        assertThat(target.owned()).containsExactlyInAnyOrder(ROLE + "jail", JAIL_TAINT);
    }

    @Test
    void aStatusThatIsPatchedInALoopKeepsNoRole() {
        RunningAgent controller = serve(Mode.CONTROLLER);
        AtomicBoolean over = new AtomicBoolean();
        try (ExecutorService loops = Executors.newCachedThreadPool()) {
            IntStream.range(0, 2)
                    .forEach(_ -> loops.execute(() -> {
                        while (!over.get()) {
                            setCondition(kubelet, "Busy", UUID.randomUUID().toString());
                        }
                    }));
            try {
                assertJailed(controller);
                controller.close();
                assertThat(laptop().heap(352).run("cleanup", selector, "--yes").check())
                        .contains("remove taint " + ROLE + "jail");
            } finally {
                over.set(true);
            }
        }
    }
}
