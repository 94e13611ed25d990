package io.rolecall.daemon.reconcile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.daemon.reconcile.SimulatedFleet.Member;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many Nodes may go ahead in a period, which may not at all, and what undoes a change. */
class BudgetTest {
    private static final Duration WAIT = Duration.ofMinutes(5);

    private final SimulatedFleet fleet =
            new SimulatedFleet(SimulatedFleet.RULES, "web", "web", "web", "web", "ingress", "ingress");
    private final Member first = fleet.member(0);

    private void changeAndWait(Member member, String role) {
        member.tag(role);
        fleet.runFor(WAIT);
    }

    private static String whyHeld(Member member) {
        return ((Waiting.Held) member.waiting().orElseThrow().stage()).reason();
    }

    @Test
    void theThirdNodeOfADayIsHeldThroughRestartsAndTheNextDayHasABudgetOfItsOwn() {
        changeAndWait(first, "cache");
        changeAndWait(fleet.member(1), "cache");
        fleet.all().forEach(Member::restart);
        fleet.runFor(Duration.ofHours(23));

        changeAndWait(fleet.member(2), "cache");
        assertThat(whyHeld(fleet.member(2))).contains("more than 2 nodes");

        fleet.member(2).tag("web");
        fleet.runFor(Duration.ofHours(1));
        assertThat(fleet.all()).noneMatch(Member::countsAgainstBudget);
        changeAndWait(fleet.member(2), "cache");
        assertThat(fleet.member(2).state().roles()).containsExactly("cache");
    }

    @Test
    void aPausedNodesLabelDoesNotCountOnceItsPeriodIsOver() {
        for (Member member : List.of(first, fleet.member(1))) {
            changeAndWait(member, "cache");
            member.pause(true);
        }
        fleet.runFor(Duration.ofDays(1));

        changeAndWait(fleet.member(2), "cache");

        assertThat(first.countsAgainstBudget()).isTrue();
        assertThat(fleet.member(2).state().roles()).containsExactly("cache");
    }

    @Test
    void aPoolOfTwoThatLosesItsTagAtOnceKeepsBothNodes() {
        fleet.member(4).tag(null);
        changeAndWait(fleet.member(5), null);

        assertThat(List.of(fleet.member(4), fleet.member(5)))
                .allMatch(member -> whyHeld(member).equals("no other node would keep the role ingress"));
    }

    @Test
    void aRuleThatRemovesARoleByNameMayTakeItFromItsLastNode() {
        fleet.nodes.label(first.name, "node-role.kubernetes.io/old", "");

        fleet.changeRules(SimulatedFleet.RULES + "  - {name: off, removeLabels: node-role.kubernetes.io/old}");
        fleet.runFor(WAIT);

        assertThat(first.state().roles()).containsExactly("web");
    }

    @Test
    void anUndoGoesAtOnceThoughOthersAreHeldAndItTakesARoleFromItsLastNodeAndItFreesItsPlace() {
        changeAndWait(first, "wbe");
        fleet.all().stream().skip(1).forEach(member -> member.tag("db"));
        fleet.runFor(WAIT);

        first.restart();
        first.tag("web");
        fleet.settle();

        assertThat(first.state().values()).containsOnlyKeys(Roles.label("web"));
    }

    @Test
    void theUndoingOfAnUndoWaits() {
        changeAndWait(first, "wbe");
        first.tag("web");
        fleet.settle();

        first.tag("wbe");
        fleet.settle();

        assertThat(first.condition().verdict()).isEqualTo(NodeVerdict.WAITING);
    }

    @Test
    void aPlanThatUndoesTheChangeAndDoesMoreWaits() {
        changeAndWait(first, "wbe");

        first.tag("web,gpu");
        fleet.settle();

        assertThat(first.condition().verdict()).isEqualTo(NodeVerdict.WAITING);
    }

    @ParameterizedTest
    @CsvSource({"web, false", "cache, true"})
    void afterTwoChangesEitherEarlierStateIsAnUndo(String back, boolean stillCounts) {
        changeAndWait(first, "web,cache");
        changeAndWait(first, "web,cache,gpu");

        first.tag("web," + back);
        fleet.settle();

        assertThat(first.state().roles()).containsOnly("web", back);
        assertThat(first.countsAgainstBudget()).isEqualTo(stillCounts);
    }

    @Test
    void aTagThatKeepsChangingDoesNotFillTheRecordAndCanStillBeUndone() {
        for (int i = 1; i <= 20; i++) {
            changeAndWait(
                    first, IntStream.rangeClosed(1, i).mapToObj(n -> ",r" + n).collect(joining("", "web", "")));
        }
        assertThat(first.state().ledger().history("rolecall").counted()).hasSize(8);

        first.tag("web");
        fleet.settle();

        assertThat(first.state().values()).containsOnlyKeys(Roles.label("web"));
    }

    @Test
    void theGaugeOfDisruptedNodesOutlastsARestartInAnOutageAndAnUndoButNotAQuarterOfAnHour() {
        changeAndWait(first, "wbe");
        first.tag("web");
        fleet.settle();
        fleet.setCloudDown(true);
        first.restart();

        fleet.runFor(Duration.ofMinutes(14));
        assertThat(first.condition().node().disrupted()).isTrue();
        fleet.runFor(Duration.ofMinutes(1));
        assertThat(first.condition().node().disrupted()).isFalse();
    }

    @Test
    void aTagThatIsCorrectedBetweenTwoReadsIsReadBeforeThePlanGoesAheadAndAHoldAsksTheCloudNothing() {
        first.tag("wbe");
        fleet.editTag(first.name, "web");
        fleet.runFor(WAIT);
        assertThat(first.state().values()).containsOnlyKeys(Roles.label("web"));

        fleet.all().forEach(member -> member.tag("wbe"));
        int reads = fleet.cloudReads;
        fleet.runFor(WAIT);
        assertThat(fleet.cloudReads).isEqualTo(reads);
    }

    @Test
    void notEvenAnApprovedPlanGoesAheadWhileTheLatestReadHasFailed() {
        first.tag("wbe");
        fleet.settle();
        fleet.setCloudDown(true);
        first.tag("wbe");

        first.approve();
        fleet.runFor(Duration.ofHours(1));
        assertThat(first.state().roles()).containsExactly("web");

        fleet.setCloudDown(false);
        fleet.runFor(Duration.ofMinutes(1));
        assertThat(first.state().roles()).containsExactly("wbe");
    }

    @Test
    void aListedIdGoesAheadWithNoWaitButNotForAWrongTagWithTheSameEffect() {
        String rules = "rules: [{name: web, when: {tags: {role: web}}, roles: web}]\n";
        fleet.member(4).tag("web");
        fleet.changeRules(rules);
        first.tag("retired");
        fleet.settle();

        fleet.changeRules(rules + "safety: {approved: " + first.changeId().toUpperCase(Locale.ROOT) + "}");
        fleet.member(1).tag("retired");
        fleet.member(2).tag("wbe");
        fleet.settle();

        assertThat(List.of(first, fleet.member(1)))
                .allMatch(member -> member.state().values().isEmpty());
        assertThat(fleet.member(2).condition().verdict()).isEqualTo(NodeVerdict.WAITING);
    }

    @Test
    void aChangeThatNeedsNoTagStillWaitsForTheCloudAfterARestartDuringAnOutage() {
        fleet.setCloudDown(true);
        fleet.changeRules(
                SimulatedFleet.RULES + "  - {name: one, when: {nodeName: node-0}, taints: [\"gpu:NoSchedule\"]}");
        fleet.runFor(Duration.ofHours(1));
        assertThat(first.state().taints("gpu")).isEmpty();

        fleet.setCloudDown(false);
        fleet.runFor(Duration.ofMinutes(10));

        assertThat(first.state().taints("gpu")).hasSize(1);
    }
}
