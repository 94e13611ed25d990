package io.rolecall.daemon.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Roles;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.reconcile.NodeCondition;
import io.rolecall.kube.client.ApiExceptions;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the reconciler does about other writers, and about an apiserver that is away. */
class FightsAndBackoffTest {
    private static final String NODE = SimulatedAgent.NODE;

    private final SimulatedAgent agent = new SimulatedAgent("rules: [{name: role, roles: [$(tags.role), calm]}]");

    private void undoEverySecond(int seconds) {
        for (int second = 0; second < seconds; second++) {
            agent.nodes.label(NODE, Roles.PREFIX + "worker", null);
            agent.runFor(Duration.ofSeconds(1));
        }
    }

    @Test
    void aFightIsSlowedAndReportedWhileOtherKeysAreRepairedAtOnceAndItEndsByItself() {
        undoEverySecond(3600);
        assertThat(agent.nodes.writes).isBetween(25, 50);
        assertThat(agent.storedProblems())
                .singleElement()
                .asString()
                .contains("keeps undoing label " + Roles.PREFIX + "worker");

        agent.nodes.label(NODE, Roles.PREFIX + "calm", null);
        agent.wake();
        assertThat(agent.roles()).contains("calm");

        agent.runFor(Duration.ofMinutes(15));
        assertThat(agent.roles()).contains("worker");
        assertThat(agent.storedProblems()).isEmpty();
    }

    @Test
    void aNodeThatRegistersAgainStartsWithNoFight() {
        undoEverySecond(600);

        agent.nodes.register(NODE);
        agent.wake();

        assertThat(agent.roles()).contains("worker");
        assertThat(agent.storedProblems()).isEmpty();
    }

    @Test
    void aStateThatIsStrippedIsWrittenEverMoreRarely() {
        agent.nodes.admission = after -> {
            after.withObjectProperty("metadata").remove("annotations");
            return Optional.empty();
        };
        agent.facts = SimulatedAgent.tagged("not valid");

        agent.runFor(Duration.ofHours(1));

        assertThat(agent.nodes.writes).isBetween(10, 40);
        assertThat(agent.nodes.warnings).anyMatch(warning -> warning.contains("keeps undoing the annotation"));
    }

    @Test
    void anOutageIsRetriedAtLeastEveryEightSecondsAndTheNodeIsReadAgainFirst() {
        agent.nodes.outage = ApiExceptions.of(503, Duration.ZERO);

        agent.runFor(Duration.ofMinutes(10));
        assertThat(agent.nodes.writeAttempts).hasSize(1);
        assertThat(agent.nodes.refreshes).isBetween(75, 155);
        assertThat(agent.health.unready()).contains(NodeCondition.UNWRITABLE);
        assertThat(agent.health.stuck()).isEmpty();

        agent.nodes.outage = null;
        agent.runFor(Duration.ofSeconds(8));
        assertThat(agent.health.unready()).isEmpty();
    }

    @Test
    void retryAfterIsWaitedOutEvenIfTheNodeChanges() {
        agent.nodes.outage = ApiExceptions.of(429, Duration.ofSeconds(30));
        agent.wake();
        agent.nodes.outage = null;

        undoEverySecond(31);

        assertThat(agent.waitsBetweenWrites().getFirst()).isBetween(Duration.ofSeconds(30), Duration.ofSeconds(31));
    }

    @Test
    void aKeyThatThePlanDoesNotReadCausesOneConflictHoweverOftenItChanges() {
        agent.nodes.beforeWrite = () -> agent.nodes.label(NODE, "busy", "x");

        agent.runFor(Duration.ofSeconds(1));

        assertThat(agent.nodes.writeAttempts).hasSize(2);
        assertThat(agent.roles()).contains("worker");
    }

    @Test
    void conflictsOverTheRecordAreRetriedAtOnceThenSlowlyAndAreReportedIfTheyLast() {
        agent.nodes.beforeWrite =
                () -> agent.nodes.annotate(NODE, Instructions.APPROVED, "plan" + agent.nodes.writeAttempts.size());

        agent.runFor(Duration.ofMinutes(1));
        assertThat(agent.waitsBetweenWrites().subList(0, 5)).containsOnly(Duration.ZERO);
        assertThat(agent.waitsBetweenWrites().getLast()).isBetween(Duration.ofSeconds(1), Duration.ofSeconds(2));
        assertThat(agent.nodes.warnings).singleElement().asString().contains("changes each time");

        agent.nodes.beforeWrite = () -> {};
        agent.runFor(Duration.ofSeconds(5));
        assertThat(agent.metric(Metric.PROBLEMS)).isZero();
        assertThat(agent.roles()).contains("worker");
    }
}
