package io.rolecall.command.status;

import static io.rolecall.cluster.MadeUpCluster.READY;
import static io.rolecall.cluster.MadeUpCluster.UNREADY;
import static io.rolecall.cluster.MadeUpCluster.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cluster.Installation;
import io.rolecall.cluster.MadeUpCluster;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Subject;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.json.Json;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.LedgerCodec;
import io.rolecall.kube.node.NodeDocument;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StatusJudgeTest {
    private static final String GATE = "taints: [{key: " + Gate.DEFAULT.taint() + ", effect: NoSchedule}]";
    private static final String PAUSED = "annotations: {rolecall.io/paused: a reason}";
    private static final Change LOSES_WEB = new Change(Roles.label("web"), "", null, "role", "");

    private final MadeUpCluster cluster = new MadeUpCluster();
    private Instant now = Instant.EPOCH;

    private NodeStatus judge(NodeDocument node) {
        return new StatusJudge(cluster.survey(), Gate.DEFAULT, _ -> Optional.empty(), now).judge(node);
    }

    private static NodeDocument recording(Ledger ledger) {
        return node("a", "annotations: {rolecall.io/state: '" + LedgerCodec.encode(ledger, null) + "'}", "");
    }

    private static String stateInJson(NodeStatus status) {
        return Json.text(new NodeStatusText(status).json(), "state");
    }

    @Test
    void aNodeWithAReadyAgentIsRightOnceItsGateIsLifted() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);

        assertThat(judge(node("a", "", GATE)))
                .returns(NodeVerdict.GATED, NodeStatus::verdict)
                .matches(NodeStatus::needsAttention);
        assertThat(judge(node("a")))
                .returns(NodeVerdict.RIGHT, NodeStatus::verdict)
                .returns(false, NodeStatus::needsAttention);
        assertThat(judge(node("b")).verdict()).isEqualTo(NodeVerdict.NO_AGENT);
    }

    @Test
    void anUnreadyAgentIsAProblemThoughItsNodeRecordsNone() {
        cluster.pod(cluster.agents("rolecall"), "a", UNREADY);

        assertThat(judge(node("a")).problems()).singleElement().matches(problem -> problem.isAbout(Subject.Part.AGENT));
    }

    @Test
    void aPauseCountsOnlyOnceTheGateIsLifted() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);

        assertThat(judge(node("a", PAUSED, GATE)).pause()).isEmpty();
        assertThat(judge(node("a", PAUSED, "")))
                .returns(NodeVerdict.PAUSED, NodeStatus::verdict)
                .returns("right", StatusJudgeTest::stateInJson);
    }

    @Test
    void aHeldPlanIsAProblemInJsonAndOnlyForItsOwnInstallation() {
        cluster.pod(cluster.agents("ours"), "a", READY);
        List<Change> changes = List.of(new Change(Roles.label("web"), "", null, "role", ""));
        Waiting held =
                Waiting.of(new Waiting.Held("a reason"), Instant.EPOCH, changes, new Waiting.Identity("id", "r"));
        NodeDocument node = recording(Ledger.EMPTY.withWaiting("theirs", Optional.of(held)));
        assertThat(judge(node))
                .returns(NodeVerdict.HELD, NodeStatus::verdict)
                .returns("problem", StatusJudgeTest::stateInJson);

        cluster.askedAbout = Optional.of("ours");
        assertThat(judge(node).verdict()).isEqualTo(NodeVerdict.RIGHT);
    }

    @Test
    void aDryRunIsNeverRightAndARuleCalledAgentDoesNotHideIt() {
        cluster.pod(cluster.agents("rolecall", "--dry-run"), "a", READY);

        NodeStatus status =
                judge(recording(Ledger.EMPTY.withProblems("rolecall", List.of(Problem.ofRule("agent", "undecided")))));

        assertThat(status.verdict()).isEqualTo(NodeVerdict.DRY_RUN);
        assertThat(judge(node("a")).needsAttention()).isTrue();
    }

    @Test
    void aNodeThatIsNotServedNeedsNoAttentionAndKeepsItsStateInJson() {
        cluster.pod(cluster.agents("rolecall"), "b", READY);

        assertThat(judge(node("a", "labels: {kubernetes.io/os: windows}", "")))
                .returns(NodeVerdict.NOT_SERVED, NodeStatus::verdict)
                .returns(false, NodeStatus::needsAttention)
                .returns("no agent", StatusJudgeTest::stateInJson);
    }

    @Test
    void aControllerThatHasNeverStartedIsNotAtWorkWhateverAgentsLeftOnTheNodes() {
        cluster.controller("rolecall", 0);

        assertThat(judge(recording(Ledger.EMPTY.withHistory("rolecall", History.blank(true)))))
                .returns(NodeVerdict.NO_CONTROLLER, NodeStatus::verdict)
                .matches(NodeStatus::needsAttention);
    }

    @Test
    void aNodeThatTheControllerHasYetToCheckIsNotShownAsRight() {
        cluster.controller("rolecall", 1);
        cluster.leader("rolecall", LeaderReport.STARTING);

        assertThat(judge(node("a")).problems()).containsExactly(LeaderReport.PENDING);
        assertThat(judge(node("a", "", GATE)).verdict()).isEqualTo(NodeVerdict.GATED);
    }

    @Test
    void aHoldIsShownThoughTheAgentIsGone() {
        cluster.pod(cluster.agents("rolecall"), "b", READY);
        Waiting held = new Waiting(
                new Waiting.Held("too many"),
                Instant.EPOCH,
                List.of(new Change(Roles.label("web"), "", null, "r", "why")),
                0,
                "",
                Optional.empty());

        NodeStatus status = judge(recording(Ledger.EMPTY.withWaiting("rolecall", Optional.of(held))));

        assertThat(status.verdict()).isEqualTo(NodeVerdict.NO_AGENT);
        assertThat(new NodeStatusText(status).note()).startsWith("held").contains("remove label");
    }

    @Test
    void aNodeWhosePodRunsAnotherVersionIsNotShownAsPaused() {
        Installation agents = cluster.agents("rolecall");
        cluster.podOfImage(agents, "a", "rolecall:0.1.0", "old");
        cluster.podOfImage(agents, "b", "rolecall:0.2.0", "new");

        NodeStatus behind = judge(node("a", PAUSED, ""));

        assertThat(behind.verdict()).isEqualTo(NodeVerdict.PROBLEM);
        assertThat(behind.needsAttention()).isTrue();
        assertThat(new NodeStatusText(behind).note())
                .contains("it is paused", "version 0.1.0", "the chart is 0.2.0", "may be ignored");
        assertThat(judge(node("b", PAUSED, "")).verdict()).isEqualTo(NodeVerdict.PAUSED);
    }

    @Test
    void oneReplicaOfAnotherVersionConcernsEveryNodeOfAController() {
        cluster.podOfImage(cluster.controller("rolecall", 1), "b", "rolecall:0.1.0", "old");
        cluster.leases = Optional.empty();

        assertThat(judge(node("a")).problems())
                .singleElement()
                .matches(problem -> problem.isAbout(Subject.Part.VERSION));
    }

    @Test
    void aDisruptionThatNobodyApprovedIsNotedForADayWithTheTagBehindIt() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);
        List<Change> changes = List.of(
                new Change(
                        new Key.Taint(Roles.PREFIX + "db", Effect.NO_SCHEDULE),
                        null,
                        "true",
                        "dedicated",
                        "role db is granted"),
                new Change(Roles.label("db"), null, "", "role", "tag node-role is web,db"));
        History history = new History(
                true,
                Optional.of(History.LastChange.of(now, false, changes)),
                Optional.of(now),
                List.of(),
                false,
                Set.of());
        NodeDocument node = recording(Ledger.EMPTY.withHistory("rolecall", history));

        assertThat(new NodeStatusText(judge(node)).note()).contains("with no approval", "tag node-role is web,db");
        now = now.plus(Duration.ofDays(1));
        assertThat(new NodeStatusText(judge(node)).note()).doesNotContain("approval");
    }

    private NodeDocument waitingFiveMinutesFor(Change... changes) {
        Waiting timed = Waiting.of(
                new Waiting.Timed(Optional.of(now.plusSeconds(300))),
                now,
                List.of(changes),
                new Waiting.Identity("id", "r"));
        return recording(Ledger.EMPTY.withWaiting("rolecall", Optional.of(timed)));
    }

    @Test
    void aWrongTagDoesNotPassForTheRollbackThatWaitsWithIt() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);
        NodeDocument node = waitingFiveMinutesFor(
                new Change(new Key.Taint("managed", Effect.NO_SCHEDULE), "true", null, "everyone", "the rule is gone"),
                new Change(Roles.label("gpu"), null, "", "role", "tag node-role is web,gpu"));

        assertThat(new NodeStatusText(judge(node)).note())
                .contains("tag node-role is web,gpu")
                .endsWith("(and 1 more; also rule everyone)");
    }

    @Test
    void aWaitThatIsLongOverIsNotBlamedOnTheCloudIfTheAgentIsUnreadyOrGone() {
        Installation agents = cluster.agents("rolecall");
        cluster.pod(agents, "b", READY);
        NodeDocument node = waitingFiveMinutesFor(LOSES_WEB);
        now = now.plusSeconds(400);
        assertThat(new NodeStatusText(judge(node)).note()).contains("overdue").doesNotContain("tags");

        cluster.pod(agents, "a", UNREADY);
        assertThat(new NodeStatusText(judge(node)).note())
                .contains("overdue", "its pod is not ready")
                .doesNotContain("tags");
    }

    @Test
    void aWaitThatIsLongOverPointsToTheCloud() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);
        NodeDocument node = waitingFiveMinutesFor(LOSES_WEB);

        assertThat(new NodeStatusText(judge(node)).note()).contains("until");
        now = now.plusSeconds(400);
        assertThat(new NodeStatusText(judge(node)).note())
                .contains("overdue", "tags cannot be read")
                .doesNotContain("until");
    }
}
