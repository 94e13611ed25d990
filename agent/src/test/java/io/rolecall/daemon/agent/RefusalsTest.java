package io.rolecall.daemon.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Roles;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.reconcile.NodeCondition;
import io.rolecall.daemon.reconcile.NodeMemory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the reconciler does when admission refuses a patch. */
class RefusalsTest {
    private static final String MANY_ROLES = IntStream.range(0, 64)
            .mapToObj(i -> "r" + i)
            .collect(joining(",", "rules: [{name: many, roles: \"", "\"}]"));

    private static boolean has(JsonNode node, String role) {
        return node.at("/metadata/labels").has(Roles.PREFIX + role);
    }

    private static Optional<String> refuseIf(boolean condition, String message) {
        return Optional.of(message).filter(_ -> condition);
    }

    @Test
    void bisectionFindsTheRefusedKeysInFewDryRunsAndTheRestIsApplied() {
        SimulatedAgent agent = new SimulatedAgent(MANY_ROLES);
        agent.nodes.admission = after -> refuseIf(has(after, "r7") || has(after, "r40"), "not that one");

        agent.wake();

        assertThat(agent.roles()).hasSize(62).doesNotContain("r7", "r40");
        assertThat(agent.storedProblems()).hasSize(2).allMatch(problem -> problem.contains("not that one"));
        assertThat(agent.nodes.dryRuns).isLessThan(30);
        assertThat(agent.isGated()).isTrue();
        assertThat(agent.metric(Metric.WITHHELD)).isEqualTo(2);
    }

    @Test
    void aGatedNodeTriesARefusedKeyEveryTwoMinutesAndItsProblemKeepsItsWording() {
        SimulatedAgent agent = new SimulatedAgent("rules: [{name: a, roles: [a, b]}]");
        agent.nodes.admission = after -> refuseIf(has(after, "b"), "request " + agent.nodes.dryRuns);

        agent.runFor(Duration.ofHours(1));
        assertThat(Collections.max(agent.waitsBetweenWrites())).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(2));
        assertThat(agent.nodes.writes).isEqualTo(1);
        assertThat(agent.nodes.warnings).hasSize(1);

        agent.nodes.admission = _ -> Optional.empty();
        agent.runFor(Duration.ofMinutes(2));
        assertThat(agent.roles()).containsExactly("a", "b");
        assertThat(agent.storedProblems()).isEmpty();
        assertThat(agent.isGated()).isFalse();
    }

    @Test
    void aRefusedRemovalKeepsNeitherTheGateNorOnce() {
        SimulatedAgent agent =
                new SimulatedAgent("rules: [{name: a, removeLabels: " + Roles.PREFIX + "pool}]", "--once");
        agent.nodes.label(SimulatedAgent.NODE, Roles.PREFIX + "pool", "");
        agent.nodes.admission = after -> refuseIf(!has(after, "pool"), "managed elsewhere");

        agent.wake();

        assertThat(agent.isGated()).isFalse();
        assertThat(agent.loop.isFinished()).isTrue();
    }

    @Test
    void aPatchThatIsRefusedOnlyAsAWholeIsRetriedAndTheGateLiftsAloneAtItsDeadline() {
        SimulatedAgent agent = new SimulatedAgent("gate: {timeout: 5m}\n" + MANY_ROLES);
        agent.nodes.admission =
                after -> refuseIf(after.at("/metadata/labels").size() > 40, "actual cost limit exceeded");

        agent.runFor(Duration.ofSeconds(299));
        assertThat(agent.isGated()).isTrue();
        assertThat(agent.health.unready()).contains(NodeCondition.UNWRITABLE);
        assertThat(agent.nodes.warnings.getLast()).contains("CEL cost limit");
        assertThat(Collections.max(agent.waitsBetweenWrites())).isLessThanOrEqualTo(Duration.ofSeconds(12));

        agent.runFor(Duration.ofSeconds(1));
        assertThat(agent.isGated()).isFalse();
        assertThat(agent.roles()).isEmpty();
        assertThat(agent.nodes.warnings).hasSize(1);
    }

    @Test
    void whenEveryPatchIsRefusedNoneIsBisected() {
        SimulatedAgent agent = new SimulatedAgent(MANY_ROLES);
        agent.nodes.admission = _ -> Optional.of("User \"x\" cannot patch resource \"nodes\"");

        agent.wake();

        assertThat(agent.nodes.dryRuns).isEqualTo(1);
        assertThat(agent.nodes.warnings).singleElement().asString().endsWith("check the agent's RBAC and its token");
    }

    @Test
    void oneReconcilerServesManyNodesAndOnesTroubleIsNotAnothers() {
        SimulatedAgent agent = new SimulatedAgent("rules: [{name: a, roles: $(nodeName)}]");
        agent.nodes.admission = after -> refuseIf(has(after, "n0"), "not here");
        Map<String, NodeCondition> conditions = new TreeMap<>();
        List<NodeMemory> memories = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            String name = "n" + i;
            agent.nodes.register(name);
            memories.add(agent.reconciler.newMemory(name, condition -> conditions.put(name, condition)));
        }

        while (!memories.isEmpty()) {
            memories.removeIf(memory -> agent.reconciler.reconcile(memory) instanceof NextPass.OnChange);
        }

        assertThat(conditions.remove("n0").plan().problems()).isEqualTo(1);
        conditions.forEach((name, condition) -> assertThat(condition)
                .isEqualTo(new NodeCondition(
                        Optional.empty(),
                        Optional.empty(),
                        new NodeCondition.Observed(false, NodeVerdict.RIGHT, false, Optional.of(Set.of(name))),
                        new NodeCondition.PlanCounts(0, 0, 0, 0, Set.of("a")))));
        assertThat(conditions).hasSize(4999);
        assertThat(agent.nodes.state("n4999").roles()).containsExactly("n4999");
    }

    @Test
    void aRefusalWithANewCauseReplacesTheOldOne() {
        SimulatedAgent agent = new SimulatedAgent(MANY_ROLES);
        agent.nodes.admission = _ -> Optional.of("User \"x\" cannot patch resource \"nodes\"");
        agent.wake();

        agent.nodes.admission =
                after -> refuseIf(after.path("metadata").has("annotations"), "metadata.annotations: Too long");
        agent.runFor(Duration.ofMinutes(1));

        assertThat(agent.nodes.warnings.getLast()).contains("annotations are too full");
    }

    @Test
    void aRefusalIsReportedAndTheGateTimesOutEvenIfTheNodeChangesDuringEveryInvestigation() {
        SimulatedAgent agent = new SimulatedAgent("gate: {timeout: 1m}\n" + MANY_ROLES);
        agent.nodes.admission = after -> {
            if (has(after, "r0")) {
                agent.nodes.label(SimulatedAgent.NODE, "busy", "x");
            }
            return refuseIf(has(after, "r0"), "not that one");
        };

        agent.runFor(Duration.ofMinutes(2));

        assertThat(agent.nodes.warnings).singleElement().asString().contains("not that one");
        assertThat(agent.isGated()).isFalse();
    }
}
