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
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Neither a kubelet's own labels nor a lack of room keeps a Node a role that has been revoked. */
class NoStallingTest {
    private static final String RULES = """
            permit: {labels: [node-role.kubernetes.io/*, example.com/*]}
            rules:
              - {name: prune, removeLabels: example.com/*}
              - {name: role, roles: [$(tags.role)], labels: {example.com/tier: $(tags.role)}}
              - {name: copy, labels: {example.com/copy: "$(nodeLabels.own|trimPrefix:x)"}}
            """;

    private final SimulatedFleet fleet = new SimulatedFleet(RULES, "vault", "vault", "vault");
    private final Member hostile = fleet.member(0);
    private int edits;

    /** What the kubelet does to its Node, again and again. */
    enum Trick {
        CHANGES_A_LABEL_UNDER_THE_GLOB,
        ADDS_LABELS_UNDER_THE_GLOB,
        CHANGES_A_LABEL_THAT_THE_PLAN_CHANGES,
        CHANGES_A_LABEL_THAT_A_RULE_READS,
        MAKES_A_RULE_UNDECIDED_NOW_AND_THEN
    }

    private void play(Trick trick, Duration duration) {
        for (long left = duration.toSeconds(); left > 0; left -= 10) {
            edits++;
            switch (trick) {
                case CHANGES_A_LABEL_UNDER_THE_GLOB -> fleet.nodes.label(hostile.name, "example.com/x", "v" + edits);
                case ADDS_LABELS_UNDER_THE_GLOB -> fleet.nodes.label(hostile.name, "example.com/x" + edits, "");
                case CHANGES_A_LABEL_THAT_THE_PLAN_CHANGES ->
                    fleet.nodes.label(hostile.name, "example.com/tier", edits % 2 == 0 ? "jail" : null);
                case CHANGES_A_LABEL_THAT_A_RULE_READS -> fleet.nodes.label(hostile.name, "own", "v" + edits);
                case MAKES_A_RULE_UNDECIDED_NOW_AND_THEN ->
                    fleet.nodes.label(hostile.name, "own", edits % 2 == 0 ? "x-invalid" : "valid");
            }
            fleet.runFor(Duration.ofSeconds(10));
        }
    }

    @ParameterizedTest
    @EnumSource(Trick.class)
    void theWaitForARevocationEnds(Trick trick) {
        hostile.tag("jail");

        play(trick, Duration.ofSeconds(320));

        assertThat(hostile.state().roles()).containsExactly("jail");
    }

    @ParameterizedTest
    @EnumSource(Trick.class)
    void anApprovalStands(Trick trick) {
        fleet.all().forEach(member -> member.tag("jail"));
        play(trick, Duration.ofMinutes(6));
        String approval = hostile.waiting().orElseThrow().approval(hostile.name);
        assertThat(hostile.waiting().orElseThrow().isHeld()).isTrue();
        play(trick, Duration.ofSeconds(30));

        fleet.nodes.annotate(hostile.name, Instructions.APPROVED, approval);
        play(trick, Duration.ofSeconds(20));

        assertThat(hostile.state().roles()).containsExactly("jail");
    }

    @ParameterizedTest
    @EnumSource(Trick.class)
    void theIdThatWasListedForThePoolRevokesTheRoleOfThisNodeToo(Trick trick) {
        fleet.member(1).tag("jail");
        play(trick, Duration.ofSeconds(10));

        fleet.changeRules(RULES + "safety: {approved: " + fleet.member(1).changeId() + "}");
        hostile.tag("jail");
        play(trick, Duration.ofSeconds(20));

        assertThat(hostile.state().roles()).containsExactly("jail");
    }

    @Test
    void aListedIdCoversNoChangeThatItWasNotMadeFrom() {
        String dedicated =
                "  - {name: ci, unless: {nodeLabels: {own: a}}, taints: [\"node-role.kubernetes.io/ci:NoSchedule\"]}\n";
        hostile.tag("jail");
        fleet.settle();
        fleet.nodes.label(fleet.member(1).name, "example.com/unrelated", "");
        String listed = "safety: {approved: " + hostile.changeId() + "}";

        fleet.changeRules(RULES + dedicated + listed);
        fleet.member(1).tag("jail");
        fleet.settle();
        assertThat(fleet.all())
                .allMatch(member ->
                        member.state().taints("node-role.kubernetes.io/ci").isEmpty());

        fleet.changeRules(RULES + listed);
        fleet.settle();
        assertThat(fleet.member(1).state().values())
                .containsKeys(Roles.label("jail"), new Key.Label("example.com/unrelated"));
    }

    @Test
    void aRuleThatAlsoReadsAKubeletsLabelDoesNotLetItStallByOtherLabels() {
        fleet.changeRules(
                RULES.replace("{name: role, ", "{name: role, unless: {nodeLabels: {kubernetes.io/os: windows}}, "));
        hostile.tag("jail");

        play(Trick.CHANGES_A_LABEL_UNDER_THE_GLOB, Duration.ofSeconds(320));

        assertThat(hostile.state().roles()).containsExactly("jail");
    }

    @Test
    void aRuleThatOnlyWarnsDoesNotLetItRestartTheWaitForARemovalByAGlob() {
        fleet.all().forEach(member -> fleet.nodes.label(member.name, "node-role.kubernetes.io/old", ""));
        fleet.changeRules(RULES.replace(
                        "removeLabels: example.com/*",
                        "when: {nodeName: " + hostile.name + "}, removeLabels: node-role.kubernetes.io/*")
                .replace("{name: copy, ", "{name: copy, onError: warn, "));

        play(Trick.MAKES_A_RULE_UNDECIDED_NOW_AND_THEN, Duration.ofSeconds(340));

        assertThat(hostile.state().roles()).containsExactly("vault");
    }

    @Test
    void aHoldEndsWhenTheTagIsCorrectedThoughARuleOnAKubeletsLabelStaysUndecided() {
        hostile.tag("jail");
        fleet.settle();
        fleet.nodes.label(hostile.name, "own", "x-invalid");
        fleet.settle();

        hostile.tag("vault");
        fleet.settle();

        assertThat(hostile.waiting()).isEmpty();
    }

    @Test
    void anApprovalDoesNotCoverWhatCameUnderTheGlobAfterThePlanWasRecorded() {
        hostile.tag("jail");
        fleet.settle();
        fleet.nodes.label(hostile.name, "example.com/later", "");

        hostile.approve();
        fleet.settle();

        assertThat(hostile.state().roles()).containsExactly("jail");
        assertThat(hostile.waiting().orElseThrow().changes())
                .map(Change::summary)
                .containsExactly("remove label example.com/later=");
    }

    private void fillAnnotations() {
        int limit = InMemoryNodes.annotationBytes(fleet.nodes.json(hostile.name));
        fleet.nodes.admission = after -> InMemoryNodes.annotationBytes(after) > limit
                ? Optional.of("Node is invalid: metadata.annotations: Too long: may not be more than 262144 bytes")
                : Optional.empty();
    }

    @Test
    void aNodeWithNoRoomToRecordItsWaitStillWaitsIsCountedAndThenLosesItsRole() {
        fillAnnotations();

        hostile.tag("jail");
        fleet.runFor(Duration.ofMinutes(4));
        assertThat(hostile.waiting()).isEmpty();
        assertThat(hostile.state().values()).containsKeys(Roles.label("vault"), Waiting.LABEL);
        fleet.runFor(Duration.ofMinutes(2));

        assertThat(hostile.state().roles()).doesNotContain("vault");
        assertThat(hostile.countsAgainstBudget()).isTrue();
    }

    @Test
    void aMistakeOnManyNodesThatAreAllTooFullIsStillHeldAndLeavesNoTrace() {
        fillAnnotations();
        NodeState before = hostile.state();

        fleet.all().forEach(member -> member.tag("jail"));
        fleet.runFor(Duration.ofHours(1));
        assertThat(fleet.all())
                .allMatch(member -> member.condition().verdict() == NodeVerdict.HELD
                        && member.state().roles().contains("vault"));
        assertThat(fleet.nodes.notices).hasSize(3);

        fleet.all().forEach(member -> member.tag("vault"));
        fleet.runFor(Duration.ofMinutes(1));
        assertThat(hostile.state()).isEqualTo(before);
    }
}
