package io.rolecall.daemon.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.daemon.observe.Metric;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first plan, readiness, {@code --once}, and the gate's deadline. */
class ReadinessTest {
    private static final String ROLE_RULE = "rules: [{name: role, roles: $(tags.role)}, {name: fixed, roles: fixed}]";
    private static final Facts UNREAD = Facts.unread(Optional.of(Cloud.AWS));

    @Test
    void theFirstPlanWaitsForTheCloudSoThatANewNodeTakesOneWrite() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE);
        agent.facts = UNREAD;

        agent.runFor(Duration.ofMinutes(1));
        assertThat(agent.nodes.writes).isZero();
        assertThat(agent.health.unready()).contains("waiting for the cloud's first answer");
        assertThat(agent.metric(Metric.GATED)).isEqualTo(1);

        agent.facts = SimulatedAgent.tagged("worker");
        agent.runFor(Duration.ofHours(1));
        assertThat(agent.roles()).containsExactly("fixed", "worker");
        assertThat(agent.nodes.writes).isEqualTo(1);
        assertThat(agent.health.unready()).isEmpty();
        assertThat(agent.metric(Metric.GATED)).isZero();
    }

    @Test
    void theCloudsFirstFailureEndsTheWaitAndIsReportedOnce() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE, "--once");
        agent.facts = UNREAD.afterFailure("an outage");

        agent.wake();
        agent.runFor(Duration.ofHours(1));

        assertThat(agent.roles()).containsExactly("fixed");
        assertThat(agent.isGated()).isTrue();
        assertThat(agent.nodes.warnings).containsExactly("rule \"role\": cannot read tag role: an outage");
        assertThat(agent.metric(Metric.UNDECIDED)).isEqualTo(1);
        assertThat(agent.loop.isFinished()).isFalse();
    }

    @Test
    void onceFinishesWhenTheNodeIsRightAndNeverChecksThePolicy() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE, "--once", "--policy-check");

        agent.runFor(Duration.ofHours(1));

        assertThat(agent.loop.isFinished()).isTrue();
        assertThat(agent.nodes.dryRuns).isZero();
    }

    @Test
    void aDryRunFinishesWithNoWriteAndNoEvent() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE, "--once", "--dry-run");
        agent.facts = SimulatedAgent.tagged("not valid");
        agent.wake();
        agent.facts = SimulatedAgent.tagged("worker");

        agent.wake();

        assertThat(agent.loop.isFinished()).isTrue();
        assertThat(agent.nodes.writeAttempts).isEmpty();
        assertThat(agent.nodes.warnings).isEmpty();
    }

    @Test
    void anAgentThatHasBeenReadyStaysSoWhenAProblemComes() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE);
        agent.wake();

        agent.facts = SimulatedAgent.tagged("not valid");
        agent.wake();

        assertThat(agent.metric(Metric.PROBLEMS)).isEqualTo(1);
        assertThat(agent.health.unready()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60})
    void theGateLiftsAtItsDeadlineWithNothingToWakeTheLoopEvenIfTheWallClockIsBehind(int minutesBehind) {
        SimulatedAgent agent = new SimulatedAgent("gate: {timeout: 10m}\n" + ROLE_RULE);
        agent.facts = UNREAD.afterFailure("an outage");
        agent.wallClockError = Duration.ofMinutes(minutesBehind);

        agent.runFor(Duration.ofHours(2));

        assertThat(agent.isGated()).isFalse();
        assertThat(agent.waitsBetweenWrites()).containsExactly(Duration.ofMinutes(10));
        assertThat(agent.health.unready()).isPresent();
    }

    @Test
    void thePolicyIsCheckedAfterTheStartAndEveryFifteenMinutes() {
        SimulatedAgent agent = new SimulatedAgent(ROLE_RULE, "--policy-check");

        agent.runFor(Duration.ofSeconds(2));
        assertThat(agent.nodes.dryRuns).isZero();

        agent.runFor(Duration.ofMinutes(31));
        assertThat(agent.nodes.dryRuns).isEqualTo(3);
        assertThat(agent.storedProblems()).singleElement().asString().startsWith("no admission policy confines");
    }
}
