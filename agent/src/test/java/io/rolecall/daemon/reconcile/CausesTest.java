package io.rolecall.daemon.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.daemon.reconcile.SimulatedFleet.Member;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a removal gives as its reason, in its Event and its log line. */
class CausesTest {
    private final SimulatedFleet fleet = new SimulatedFleet("safety: off\n" + SimulatedFleet.RULES, "db");
    private final Member node = fleet.member(0);

    @Test
    void aRunningProcessSaysWhatTheTagWas() {
        node.tag(null);
        fleet.settle();

        assertThat(node.lastChanges())
                .containsExactlyInAnyOrder(
                        "remove label node-role.kubernetes.io/db= (rule role: tag role was \"db\", and is now absent)",
                        "remove taint db=true:NoExecute (rule db: tag role was \"db\", and is now absent)");
    }

    @Test
    void afterARestartItSaysOnlyWhatHoldsNow() {
        node.tag(null);
        node.restart();
        fleet.settle();

        assertThat(node.lastChanges()).hasSize(2).allMatch(line -> line.contains("it no longer fires, since"));
    }

    @Test
    void theReasonOfAHeldChangeOutlastsARestart() {
        fleet.changeRules("safety: {maxNodes: 0}\n" + SimulatedFleet.RULES);
        fleet.settle();
        node.tag("web");
        fleet.runFor(Duration.ofHours(1));
        node.restart();
        node.approve();
        fleet.settle();

        assertThat(node.lastChanges())
                .filteredOn(line -> line.startsWith("remove"))
                .hasSize(2)
                .allMatch(line -> line.contains("tag role was \"db\", and is now \"web\""));
    }

    @Test
    void aRuleThatIsGoneIsToldFromOneThatHasChanged() {
        fleet.changeRules(
                "safety: off\npermit: {taints: [db], effects: [NoExecute]}\nrules: [{name: role, roles: other}]");
        fleet.settle();

        assertThat(node.lastChanges())
                .contains(
                        "remove label node-role.kubernetes.io/db= (rule role: the rules have changed, and no longer ask for it)",
                        "remove taint db=true:NoExecute (rule db: the rule is gone)");
    }

    @Test
    void aRepairSaysThatItIsOneAndDisruptsNothing() {
        fleet.nodes.label(node.name, "node-role.kubernetes.io/db", null);
        fleet.settle();

        assertThat(node.lastChanges()).singleElement().asString().contains("a repair of drift");
        assertThat(node.condition().node().disrupted()).isFalse();
    }
}
