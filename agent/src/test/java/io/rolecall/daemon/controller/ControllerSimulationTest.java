package io.rolecall.daemon.controller;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.daemon.controller.SimulatedController.Trouble;
import io.rolecall.kube.lease.LeaderReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** The whole controller under faults. {@code scripts/bench controller-simulation} runs the same with a larger fleet. */
class ControllerSimulationTest {
    private static final int NODES = Integer.getInteger("rolecall.simulatedNodes", 5000);

    /** Of the ten requests a second that a failing fleet may cost, the Lease takes up to three. */
    private static final int BUDGET = 7;

    /** A Node whose trouble has ended lets four more be tried at once, and each try takes up to two requests. */
    private static final int FOR_A_RECOVERY = 10;

    /** How long a bare loop would take to write every Node once. */
    private static final Duration ONE_SWEEP = Duration.ofMillis(NODES / 4);

    private static final Duration AT_ONCE = Duration.ofMillis(100);

    /** A line for each change would bury every other test's output. */
    private static final Logger LOGS = (Logger) LoggerFactory.getLogger("io.rolecall");

    private final Level usualLevel = LOGS.getLevel();
    private final Random random = new Random(22);
    private final SimulatedController controller = new SimulatedController(22);
    private final List<String> names = new ArrayList<>();
    private int joined;

    @AfterEach
    void logAgain() {
        LOGS.setLevel(usualLevel);
    }

    @BeforeEach
    void launchTheFleet() {
        LOGS.setLevel(Level.ERROR);
        IntStream.range(0, NODES).forEach(_ -> join());
        controller.runFor(ONE_SWEEP.multipliedBy(2));
        assertEveryNodeIsRight();
        assertThat(controller.apiserver.writes).isEqualTo(NODES);
    }

    @ParameterizedTest
    @EnumSource(
            value = Trouble.class,
            names = {"REFUSED", "THROTTLED", "FAILING"})
    void aFleetWhoseWritesAllFailStaysWithinTheBudgetIsReportedAndCatchesUpAtFullSpeed(Trouble trouble) {
        List<String> failing = List.copyOf(names.subList(10, NODES));
        failing.forEach(name -> controller.troubles.put(name, trouble));
        failing.forEach(controller::removeRole);

        controller.runFor(Duration.ofSeconds(20));
        assertThat(controller.unrecorded().keySet()).isEqualTo(Set.copyOf(failing));
        assertThat(controller.unrecorded().values()).doesNotContain(LeaderReport.PENDING);
        assertWithinBudgetFor(Duration.ofMinutes(3));
        assertOthersAreServedAtOnce(names.getFirst());

        controller.troubles.clear();
        controller.runFor(ONE_SWEEP.multipliedBy(5).plusSeconds(10));
        assertEveryNodeIsRight();
    }

    @Test
    void oneKeyThatIsRefusedEverywhereHoldsBackNoOtherKey() {
        controller.apiserver.admission = after -> Optional.of("not that one")
                .filter(_ -> after.at("/metadata/labels").has("node-role.kubernetes.io/banned"));
        names.forEach(name -> controller.tags.put(name, "allowed,banned"));

        controller.runFor(aWholeRefresh());

        assertThat(names.stream()
                        .map(controller.apiserver::state)
                        .filter(node -> !node.roles().equals(Set.of("allowed"))
                                || !node.ledger().problems().toString().contains("not that one"))
                        .limit(5))
                .isEmpty();
    }

    @Test
    void aPassingFailureDoesNotWaitBehindLastingOnes() {
        names.subList(1, NODES).forEach(name -> controller.troubles.put(name, Trouble.REFUSED));
        controller.troubles.keySet().forEach(controller::removeRole);
        controller.runFor(Duration.ofSeconds(30));

        controller.troubles.put(names.getFirst(), Trouble.FAILING);
        controller.removeRole(names.getFirst());
        controller.runFor(AT_ONCE);
        controller.troubles.remove(names.getFirst());
        controller.runFor(Duration.ofSeconds(2));

        assertThat(controller.isRight(names.getFirst())).isTrue();
    }

    @Test
    void aNewLeaderWritesNothingForAnOutageOfTheCloudAndReportsItForEachNodeThatIsNotPaused() {
        controller.pause(names.getFirst());
        controller.cloudFailure = new CloudException(CloudException.Kind.FAILED, Route.BATCH, "the cloud is away");
        controller.changeLeader();
        controller.runFor(Duration.ofMinutes(1));
        assertThat(controller.unrecorded()).hasSize(NODES - 1);
        assertThat(controller.unrecorded().values())
                .allMatch(problem -> problem.message().contains("the cloud is away"));

        controller.cloudFailure = null;
        controller.runFor(aWholeRefresh());

        assertEveryNodeIsRight();
        assertThat(controller.apiserver.writes).isEqualTo(NODES);
        assertThat(controller.apiserver.warnings).isEmpty();
    }

    @Test
    void underSeededFaultsNoNodeDelaysAnotherAndTheFleetConverges() {
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < 4; i++) {
                injectAFault();
                controller.runFor(Duration.ofSeconds(random.nextInt(10)));
            }
            controller.cloudFailure = null;
            controller.listAgain();
            // Each Node's first failure is outside the budget, and a write that hangs takes ten seconds to fail.
            controller.runFor(aWholeRefresh());
            assertWithinBudgetFor(Duration.ofSeconds(30));
            assertOthersAreServedAtOnce(some(NODES)
                    .filter(name -> !controller.troubles.containsKey(name))
                    .findFirst()
                    .orElseThrow());
        }
        controller.troubles.clear();
        controller.runFor(aWholeRefresh());

        assertEveryNodeIsRight();
    }

    private void injectAFault() {
        switch (random.nextInt(7)) {
            case 0, 1 -> {
                Trouble trouble = List.of(Trouble.values()).get(random.nextInt(Trouble.values().length));
                some(trouble == Trouble.HANGING ? 20 : NODES / 20).forEach(name -> {
                    controller.troubles.put(name, trouble);
                    controller.removeRole(name);
                });
            }
            case 2 -> some(NODES / 20).forEach(name -> controller.tags.put(name, "role" + random.nextInt(5)));
            case 3 ->
                controller.cloudFailure = new CloudException(
                        random.nextBoolean() ? CloudException.Kind.THROTTLED : CloudException.Kind.FAILED,
                        Route.BATCH,
                        "the cloud is away");
            case 4 -> controller.loseWatch();
            case 5 -> controller.changeLeader();
            default -> {
                for (int i = 0; i < NODES / 50; i++) {
                    controller.leave(names.remove(random.nextInt(names.size())));
                    join();
                }
            }
        }
    }

    /** A large fleet's refresh is stretched by the pace of the calls, and a call that has failed backs off first. */
    private static Duration aWholeRefresh() {
        return SimulatedController.REFRESH.plusSeconds(30 + NODES / 100);
    }

    private Stream<String> some(int count) {
        return random.ints(count, 0, names.size()).mapToObj(names::get);
    }

    @Test
    void aBugInTellingWhetherANodeIsServedIsReportedAsThatNodesProblem() {
        controller.joinOdd();

        assertThatThrownBy(() -> controller.runFor(AT_ONCE)).hasMessage("a bug");

        assertThat(controller.unrecorded())
                .hasEntrySatisfying(
                        SimulatedController.ODD,
                        problem -> assertThat(problem.message()).contains("which is a bug"));
    }

    private String join() {
        names.add("node-" + joined++);
        controller.join(names.getLast(), "role" + random.nextInt(5));
        return names.getLast();
    }

    private void assertWithinBudgetFor(Duration duration) {
        controller.requests.clear();
        controller.cloudCalls.clear();
        controller.apiserver.announced.clear();
        controller.runFor(duration);
        Map<Long, Long> writes = controller.apiserver.announced.stream()
                .collect(groupingBy(write -> write.at().getEpochSecond(), counting()));
        controller.requests.stream()
                .collect(groupingBy(Instant::getEpochSecond, counting()))
                .forEach((second, count) -> assertThat(count)
                        .as("the requests in one second")
                        .isLessThanOrEqualTo(BUDGET + FOR_A_RECOVERY * writes.getOrDefault(second, 0L)));
        assertThat(controller.cloudCalls).as("the calls to the cloud").hasSizeLessThanOrEqualTo((int)
                duration.toSeconds());
    }

    private void assertOthersAreServedAtOnce(String healthy) {
        controller.removeRole(healthy);
        String fresh = join();
        controller.runFor(AT_ONCE);
        assertThat(List.of(healthy, fresh)).allMatch(controller::isRight);
    }

    private void assertEveryNodeIsRight() {
        assertThat(names.stream().filter(name -> !controller.isRight(name)).limit(5))
                .as("Nodes that are not right")
                .isEmpty();
        assertThat(controller.unrecorded()).isEmpty();
    }
}
