package io.rolecall.daemon.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.reconcile.SimulatedFleet.Member;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a Node stops being new, and what it is spared after that. */
class InServiceTest {
    private static final Duration WAIT = Duration.ofMinutes(5);

    private final SimulatedFleet fleet = new SimulatedFleet(SimulatedFleet.RULES, "web", "web", "web");
    private final Member first = fleet.member(0);

    private Member youngNode() {
        Member young = fleet.join("web");
        fleet.runFor(Duration.ofMinutes(1));
        young.restart();
        return young;
    }

    @Test
    void aYoungNodeThatHasBeenRightGainsAtOnce() {
        Member young = youngNode();

        young.tag("web,gpu");
        fleet.settle();

        assertThat(young.state().taints("gpu")).hasSize(1);
        assertThat(young.countsAgainstBudget()).isFalse();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "db")
    void aYoungNodeLosesNothingAtOnceAndItsPlanWaitsAsAWhole(String role) {
        Member young = youngNode();

        young.tag(role);
        fleet.settle();

        assertThat(young.state().values()).containsOnlyKeys(Roles.label("web"), Waiting.LABEL);
    }

    @Test
    void aGatedNodeThatWasOnlyMadeHalfRightIsStillNewHoweverOldItIs() {
        fleet.changeRules(SimulatedFleet.RULES.replace("rules:", "rules:\n  - {name: all, roles: node}"));
        fleet.setCloudDown(true);
        Member late = fleet.join("db");
        fleet.runFor(Duration.ofHours(1));
        assertThat(late.state().roles()).containsExactly("node");

        fleet.setCloudDown(false);
        late.restart();
        fleet.settle();

        assertThat(late.state().taints("db")).hasSize(1);
        assertThat(Gate.DEFAULT.isOn(late.state())).isFalse();
    }

    @Test
    void aGateThatComesBackIsLiftedAloneAndAHoldAndAPauseStay() {
        fleet.all().forEach(member -> member.tag("db"));
        fleet.runFor(WAIT);
        first.pause(true);
        fleet.nodes.label(first.name, "node-role.kubernetes.io/web", null);
        List<NodeState> before = fleet.all().stream().map(Member::state).toList();

        fleet.all().forEach(member -> fleet.nodes.gate(member.name));
        fleet.all().forEach(Member::restart);
        fleet.runFor(WAIT);

        assertThat(fleet.all()).map(Member::state).isEqualTo(before);
        assertThat(fleet.all())
                .map(member -> member.condition().verdict())
                .containsExactly(NodeVerdict.PAUSED, NodeVerdict.HELD, NodeVerdict.HELD);
    }

    @Test
    void aNodeThatWasRightBeforeRolecallCameIsRememberedAsInServiceInOneWrite() {
        Member inherited = fleet.join("web");
        fleet.nodes.untaint(inherited.name);
        fleet.nodes.label(inherited.name, "node-role.kubernetes.io/web", "");
        int writes = fleet.nodes.writes;
        fleet.runFor(Duration.ofHours(1));
        assertThat(fleet.nodes.writes).isEqualTo(writes + 1);

        fleet.nodes.gate(inherited.name);
        inherited.tag("db");
        inherited.restart();
        fleet.settle();

        assertThat(inherited.state().values()).containsOnlyKeys(Roles.label("web"), Waiting.LABEL);
    }

    @Test
    void aNodeThatWasPausedBeforeItHadAnyRecordStaysPausedUnderAGate() {
        Member inherited = fleet.join("db");
        fleet.nodes.untaint(inherited.name);
        inherited.pause(true);
        fleet.runFor(Duration.ofHours(1));

        fleet.nodes.gate(inherited.name);
        inherited.restart();
        fleet.settle();

        assertThat(inherited.state().values()).isEmpty();
    }
}
