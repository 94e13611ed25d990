package io.rolecall.daemon.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A Node whose instance has the right name, but is in another network than the cluster's. */
class ClusterNetworkTest {
    private final SimulatedController controller = new SimulatedController(0);

    private void joinFromElsewhere(String name) {
        controller.networks.put(name, "elsewhere");
        controller.join(name, "vault");
    }

    private void assertUnbound(String name) {
        NodeState node = controller.apiserver.state(name);
        assertThat(node.roles()).isEmpty();
        assertThat(Gate.DEFAULT.isOn(node)).isTrue();
        assertThat(node.ledger().problems().toString()).contains("another network", "verify.instances");
    }

    @Test
    void isNotBoundEvenWhereItIsTheOnlyOtherNode() {
        controller.join("honest", "web");
        controller.runFor(Duration.ofMinutes(1));
        joinFromElsewhere("liar");
        controller.runFor(Duration.ofMinutes(1));
        controller.changeLeader();
        controller.runFor(Duration.ofMinutes(5));

        assertUnbound("liar");
        assertThat(controller.isRight("honest")).isTrue();
    }

    @Test
    void isNotBoundThoughAWholeBatchOfItsKindIsReadFirstAndTheOthersStillTakeOneWrite() {
        List<String> liars = IntStream.range(0, 150).mapToObj(i -> "liar-" + i).toList();
        List<String> honest =
                IntStream.range(0, 400).mapToObj(i -> "honest-" + i).toList();
        liars.forEach(this::joinFromElsewhere);
        honest.forEach(name -> controller.join(name, "web"));

        controller.runFor(Duration.ofMinutes(1));

        liars.forEach(this::assertUnbound);
        assertThat(honest).allMatch(controller::isRight);
        assertThat(controller.apiserver.writes).isEqualTo(550);
    }

    @Test
    void theOthersAreServedIfTheNodesWhoseVotesTheyAwaitLeave() {
        List<String> names = IntStream.range(0, 400).mapToObj(i -> "node-" + i).toList();
        names.forEach(name -> controller.join(name, "web"));
        controller.runFor(Duration.ofMillis(1));
        controller.setCloudDown(true);
        controller.runFor(Duration.ofMillis(50));

        names.subList(16, 400).forEach(controller::leave);
        controller.setCloudDown(false);
        controller.runFor(Duration.ofMinutes(1));

        assertThat(names.subList(0, 16)).allMatch(controller::isRight);
    }
}
