package io.rolecall.daemon.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.reconcile.SimulatedFleet.Member;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a disruptive plan waits, is held, is approved and vanishes. */
class SafetyTest {
    private static final String SAFE = SimulatedFleet.RULES;
    private static final Duration WAIT = Duration.ofMinutes(5);
    private static final String WEB = "node-role.kubernetes.io/web";

    private final SimulatedFleet fleet = new SimulatedFleet(SAFE, "web", "web", "web", "web");
    private final Member first = fleet.member(0);

    private void holdEveryNode(String role) {
        fleet.all().forEach(member -> member.tag(role));
        fleet.runFor(WAIT);
        assertThat(fleet.all()).allMatch(member -> member.condition().verdict() == NodeVerdict.HELD);
    }

    @Test
    void aChangeToFewNodesGoesAheadWholeWhenTheWaitIsOverAndNotBefore() {
        first.tag("gpu");
        fleet.runFor(WAIT.minusSeconds(1));

        assertThat(first.state().roles()).containsExactly("web");
        assertThat(first.state().get(Waiting.LABEL)).isEqualTo("true");
        assertThat(fleet.nodes.lists).isZero();

        fleet.runFor(Duration.ofSeconds(1));

        assertThat(first.state().roles()).containsExactly("gpu");
        assertThat(first.state().get(Waiting.LABEL)).isNull();
        assertThat(first.waiting()).isEmpty();
        assertThat(first.lastChanges()).hasSize(3);
        assertThat(first.countsAgainstBudget()).isTrue();
    }

    @Test
    void aMistakeOnManyNodesIsHeldAndCostsEachOneCountAndThreeWrites() {
        NodeState before = first.state();
        int writes = fleet.nodes.writes;

        holdEveryNode(null);
        fleet.all().forEach(Member::restart);
        fleet.runFor(Duration.ofDays(1));
        assertThat(first.state().roles()).containsExactly("web");
        fleet.all().forEach(member -> member.tag("web"));
        fleet.settle();

        assertThat(first.state()).isEqualTo(before);
        assertThat(fleet.nodes.writes - writes).isEqualTo(3 * 4);
        assertThat(fleet.nodes.lists).isEqualTo(4);
    }

    @Test
    void aHoldOutlastsTheOtherNodesCorrectionAndARestartWhileTheCloudIsAway() {
        holdEveryNode("db");
        fleet.all().stream().skip(1).forEach(member -> member.tag("web"));
        fleet.setCloudDown(true);
        first.restart();
        fleet.runFor(Duration.ofHours(1));
        fleet.setCloudDown(false);
        first.tag("db");
        fleet.runFor(Duration.ofHours(1));

        assertThat(first.condition().verdict()).isEqualTo(NodeVerdict.HELD);
        assertThat(first.state().roles()).containsExactly("web");
    }

    @Test
    void aNewNodeGetsItsKeysAtOnceWhileTheOthersAreHeld() {
        holdEveryNode("db");

        Member joined = fleet.join("gpu");
        fleet.settle();

        assertThat(joined.state().roles()).containsExactly("gpu");
        assertThat(joined.state().taints("gpu")).hasSize(1);
        assertThat(joined.countsAgainstBudget()).isFalse();
        assertThat(joined.condition().node().disrupted()).isFalse();
    }

    @Test
    void aGlobThatWouldStripManyNodesIsHeldUntilSafetyIsTurnedOff() {
        String prune = SimulatedFleet.RULES.replace(
                "rules:", "rules:\n  - {name: prune, removeLabels: \"node-role.kubernetes.io/*\"}");
        fleet.all().forEach(member -> fleet.nodes.label(member.name, "node-role.kubernetes.io/old", ""));

        fleet.changeRules(prune);
        fleet.runFor(WAIT);
        assertThat(fleet.all()).allMatch(member -> member.condition().verdict() == NodeVerdict.HELD);

        fleet.changeRules("safety: off\n" + prune);
        fleet.settle();
        assertThat(fleet.all())
                .allMatch(member -> member.state().values().keySet().equals(Set.of(Roles.label("web"))));
    }

    @ParameterizedTest
    @CsvSource({
        "example.com/team, false",
        "kubernetes.io/role, false",
        "node-role.kubernetes.io/cache, true",
        "node.kubernetes.io/exclude-from-external-load-balancers, true"
    })
    void addingALabelWaitsOnlyIfItIsAFurtherRoleOrTakesTheNodeOutOfItsLoadBalancers(String label, boolean waits) {
        fleet.changeRules(SAFE.replace("permit: {", "permit: {labels: \"*\", ") + "  - {name: more, labels: {" + label
                + ": web}}");
        fleet.runFor(WAIT);

        assertThat(fleet.all()).allMatch(member -> (member.state().get(new Key.Label(label)) == null) == waits);
    }

    @Test
    void aFirstOrdinaryRoleNeverWaits() {
        Member bare = fleet.join(null);
        Member server = fleet.join(null);
        fleet.nodes.label(server.name, "node-role.kubernetes.io/control-plane", "");
        fleet.runFor(Duration.ofHours(1));

        Stream.of(bare, server).forEach(member -> member.tag("web,cache"));
        fleet.settle();

        assertThat(List.of(bare, server))
                .allMatch(member -> member.state().roles().containsAll(Set.of("web", "cache")));
    }

    @Test
    void driftIsRepairedToWhatTheNodeHadAndDoesNotRestartTheWait() {
        first.tag("gpu");
        fleet.runFor(WAIT.minusMinutes(1));
        fleet.nodes.label(first.name, WEB, null);
        fleet.settle();

        assertThat(first.state().roles()).containsExactly("web");
        assertThat(first.lastChanges()).singleElement().asString().contains("a repair of drift");

        fleet.runFor(Duration.ofMinutes(1));
        assertThat(first.state().roles()).containsExactly("gpu");
    }

    @Test
    void aRoleThatTheNodeHadBeforeRolecallIsRepairedWhileNewRulesAreHeld() {
        Member inherited = fleet.join("web");
        fleet.nodes.label(inherited.name, WEB, "");
        fleet.runFor(Duration.ofHours(1));
        fleet.changeRules(SAFE + "  - {name: all, taints: [\"gpu=all:NoSchedule\"]}");
        fleet.runFor(WAIT);
        Waiting held = inherited.waiting().orElseThrow();

        fleet.nodes.label(inherited.name, WEB, null);
        fleet.settle();

        assertThat(inherited.state().roles()).containsExactly("web");
        assertThat(inherited.waiting()).contains(held);
    }

    @Test
    void aPlanOfWhichAdmissionRefusesOneKeyIsNotAppliedInPart() {
        holdEveryNode("gpu");
        fleet.nodes.admission = after -> Optional.of("no taints here")
                .filter(_ -> !after.at("/spec/taints").isEmpty());

        first.approve();
        fleet.runFor(WAIT);
        assertThat(first.state().roles()).containsExactly("web");
        assertThat(first.state().ledger().problems().toString()).contains("no taints here");

        fleet.nodes.admission = _ -> Optional.empty();
        fleet.runFor(WAIT.multipliedBy(2));
        assertThat(first.state().roles()).containsExactly("gpu");
        assertThat(first.state().taints("gpu")).hasSize(1);
    }

    @Test
    void correctingAMistakeThatWasApprovedOnManyNodesNeedsAnApprovalToo() {
        holdEveryNode("db");
        fleet.all().forEach(Member::approve);
        fleet.settle();

        holdEveryNode("web");
        fleet.all().forEach(Member::approve);
        fleet.settle();

        assertThat(fleet.all()).allMatch(member -> member.state().taints("db").isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"another plan", "a restart", "a pause", "a removed label", "a failed count"})
    void theWaitStartsAgainAfter(String event) {
        first.tag("gpu");
        fleet.runFor(WAIT.minusSeconds(1));
        switch (event) {
            case "another plan" -> first.tag("db");
            case "a restart" -> first.restart();
            case "a removed label" -> fleet.nodes.label(first.name, Waiting.LABEL.name(), null);
            case "a pause" -> {
                first.pause(true);
                fleet.settle();
                first.pause(false);
            }
            default -> {
                first.cutOff = true;
                fleet.runFor(Duration.ofSeconds(1));
                first.cutOff = false;
            }
        }

        fleet.runFor(WAIT.minusSeconds(1));
        assertThat(first.state().roles()).containsExactly("web");
        fleet.runFor(Duration.ofSeconds(1));
        assertThat(first.state().roles()).doesNotContain("web");
    }

    @Test
    void withMaxNodesOfZeroEveryDisruptiveChangeIsHeldWithNoCount() {
        fleet.changeRules("safety: {maxNodes: 0}\n" + SimulatedFleet.RULES);
        first.tag("gpu");
        fleet.runFor(WAIT);

        assertThat(first.condition().verdict()).isEqualTo(NodeVerdict.HELD);
        assertThat(fleet.nodes.lists).isZero();
    }

    @Test
    void anApprovedPlanGoesAtOnceAndUsesUpItsApproval() {
        holdEveryNode("gpu");
        String id = first.changeId();
        first.approve();
        fleet.settle();

        assertThat(fleet.all())
                .filteredOn(member -> member.state().roles().contains("gpu"))
                .containsExactly(first);
        assertThat(first.state().instructions()).isEqualTo(Instructions.NONE);
        assertThat(first.condition().node().disrupted()).isFalse();
        assertThat(first.countsAgainstBudget()).isFalse();
        assertThat(first.state()
                        .ledger()
                        .history("rolecall")
                        .lastChange()
                        .orElseThrow()
                        .approved())
                .isTrue();
        assertThat(fleet.nodes.notices).hasSize(5).endsWith("change " + id + " was approved, and has gone ahead");
        assertThat(fleet.nodes.notices.getFirst()).contains("is held", "rolecall approve " + id);
    }

    @Test
    void anApprovalFitsNoOtherPlanNoOtherNodeAndNoLaterOccasion() {
        holdEveryNode("gpu");
        String approval = first.waiting().orElseThrow().approval(first.name);

        fleet.nodes.annotate(fleet.member(1).name, Instructions.APPROVED, approval);
        first.approve();
        first.tag("db");
        fleet.settle();
        first.tag("gpu");
        fleet.settle();
        fleet.nodes.annotate(first.name, Instructions.APPROVED, approval);
        fleet.runFor(WAIT);

        assertThat(fleet.all()).allMatch(member -> member.state().roles().equals(Set.of("web")));
    }

    @Test
    void aPausedNodeIsNotWrittenToAndANodeThatIsPausedWhileGatedIsStillServed() {
        first.pause(true);
        fleet.nodes.label(first.name, WEB, null);
        first.tag("gpu");
        Member joining = fleet.join("web");
        joining.pause(true);
        int writes = fleet.nodes.writes;
        fleet.runFor(Duration.ofHours(1));

        assertThat(first.state().roles()).isEmpty();
        assertThat(first.condition().isDone()).isTrue();
        assertThat(joining.state().roles()).containsExactly("web");
        assertThat(joining.condition().verdict()).isEqualTo(NodeVerdict.PAUSED);
        assertThat(fleet.nodes.writes - writes).isOne();
    }

    @Test
    void aPlanTooLargeToListHasAnotherApprovalThanOneThatDiffersOnlyAtItsEnd() {
        Function<String, Waiting> endingIn = last -> Waiting.of(
                new Waiting.Held("a reason"),
                fleet.now,
                IntStream.range(1000, 1400)
                        .mapToObj(
                                i -> new Change(new Key.Label("key-" + i), "old", i < 1399 ? "new" : last, "rule", ""))
                        .toList(),
                new Waiting.Identity("id", "basis"));

        assertThat(endingIn.apply("a").unlisted()).isPositive();
        assertThat(endingIn.apply("a").approval("node"))
                .isEqualTo(endingIn.apply("a").approval("node"));
        assertThat(endingIn.apply("a").approval("node"))
                .isNotEqualTo(endingIn.apply("b").approval("node"));
    }
}
