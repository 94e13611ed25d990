package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.node.LedgerCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final Key GATE = new Key.Taint(Gate.DEFAULT.taint(), Effect.NO_SCHEDULE);
    private static final Facts UNREAD = Facts.unread(Optional.of(Cloud.AWS));
    private static final Facts SPOT = Facts.given(Cloud.AWS, Map.of("lifecycle", "spot"), Map.of(), "");
    private static final NodeState NODE = NodeState.of(
            "node-1", "", Instant.EPOCH, new TreeMap<>(Map.of(GATE, "", Roles.label("old"), "")), Ledger.EMPTY);

    private static RuleSet rules(String rules) {
        return Checkout.rules("version: 1\nrules: [" + rules + "]").rules();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: a, roles: $(nodeName)}                                          | ''
            {name: a, when: {nodeName: other}, roles: $(tags.x)}                   | ''
            {name: a, when: {metadata: {cloud: azure}}, roles: $(tags.x)}          | ''
            {name: a, roles: $(metadata.zone)}                                     | METADATA WARM_POOL
            {name: a, when: {metadata: {lifecycle: on-demand}}, roles: $(tags.x)}  | METADATA WARM_POOL
            {name: a, when: {metadata: {lifecycle: spot}}, roles: $(tags.x)}       | METADATA WARM_POOL TAGS GROUP_TAGS
            {name: a, roles: $(metadata.group)}                                    | METADATA WARM_POOL GROUP
            {name: a, import: cluster-autoscaler}                                  | METADATA WARM_POOL TAGS GROUP_TAGS
            {name: a, when: {metadata: {group: gpu}}, import: cluster-autoscaler}  | METADATA WARM_POOL TAGS GROUP GROUP_TAGS
            """)
    void onlyTheSourcesThatARuleNeedsOnThisNodeAreAskedFor(String rule, String sources) {
        assertThat(Needs.of(rules(rule), SPOT, NODE).stream().map(Source::name).collect(joining(" ")))
                .isEqualTo(sources);
    }

    @Test
    void beforeTheNodeIsKnownNothingIsReadForARuleThatItsLabelsMightRuleOut() {
        assertThat(Needs.beforeNode(
                        rules("{name: a, unless: {nodeLabels: {x: y}}, roles: $(tags.x)}"), UNREAD, "node-1"))
                .isEmpty();
        assertThat(Needs.beforeNode(
                        rules("{name: a, roles: $(nodeLabels.x)}, {name: b, unless: {roles: y}, roles: $(tags.x)}"),
                        UNREAD,
                        "node-1"))
                .isEmpty();
        assertThat(Needs.beforeNode(rules("{name: a, roles: $(tags.x)}"), UNREAD, "node-1"))
                .containsExactly(Source.METADATA);
    }

    @Test
    void aSourceThatHasNotBeenAskedYetHoldsTheGateButIsNoProblem() {
        Plan plan = Planner.plan(rules("{name: a, roles: $(tags.x)}"), UNREAD, NODE, Instant.EPOCH);

        assertThat(plan.changes()).isEmpty();
        assertThat(plan.problems()).isEmpty();
        assertThat(plan.unsettled()).isPresent();
    }

    @Test
    void aHeldAdditionKeepsTheGateAndAHeldRemovalDoesNot() {
        RuleSet rules = rules("{name: a, roles: new, removeLabels: node-role.kubernetes.io/old}");
        Function<String, List<Key>> changed = held -> Planner.plan(
                        rules,
                        SPOT,
                        NODE,
                        Instant.EPOCH,
                        new PlanConstraints(Set.of(Roles.label(held)), List.of()),
                        Optional.empty())
                .changes()
                .stream()
                .map(Change::key)
                .toList();

        assertThat(changed.apply("new")).containsExactly(Roles.label("old"));
        assertThat(changed.apply("old")).containsExactly(Roles.label("new"), GATE);
    }

    @Test
    void theStateStaysBoundedAndNothingIsSetThatItCannotRecord() {
        String roles = IntStream.range(0, 3000).mapToObj(i -> "role" + i).collect(joining(","));
        String broken = IntStream.range(0, 50)
                .mapToObj(i -> ", {name: b" + i + ", required: true, roles: $(tags.x)}")
                .collect(joining());

        Plan plan = Planner.plan(rules("{name: a, roles: \"" + roles + "\"}" + broken), SPOT, NODE, Instant.EPOCH);

        assertThat(LedgerCodec.encode(plan.ledger(), null).length()).isLessThan(Ledger.MAX_ENTRY_BYTES + 8192);
        assertThat(plan.changes())
                .hasSameSizeAs(plan.ledger().entries().keySet())
                .hasSizeBetween(1000, 2999);
        assertThat(plan.problems())
                .hasSize(51)
                .anyMatch(problem -> problem.subject().word().equals("state"));
        assertThat(plan.ledger().problems())
                .hasSize(Ledger.MAX_PROBLEMS)
                .last()
                .extracting(Problem::message)
                .isEqualTo("32 more problems are in the agent's log");
    }

    @Test
    void aWarmPoolIsWatchedForAsLongAsItHoldsTheGate() {
        assertThat(Needs.of(rules(""), SPOT.withWarming(new Reading.Known<>(true, "")), NODE))
                .contains(Source.WARM_POOL);
    }

    @Test
    void aHeldRemovalLeavesTheNodeRightButAHeldGateDoesNot() {
        RuleSet rules = rules("{name: a, removeLabels: node-role.kubernetes.io/old}");
        Function<Key, Plan> holding = key -> Planner.plan(
                rules, SPOT, NODE, Instant.EPOCH, new PlanConstraints(Set.of(key), List.of()), Optional.empty());

        assertThat(holding.apply(Roles.label("old")).unsettled()).isEmpty();
        assertThat(holding.apply(GATE).unsettled()).isPresent();
    }

    @Test
    void aHeldReleaseThatWouldRestoreAValueDoesNotKeepTheGate() {
        Key old = Roles.label("old");
        NodeState node = NODE.after(
                List.of(),
                Ledger.EMPTY.withEntries(
                        new TreeMap<>(Map.of(old, new Ledger.Entry("gone", "", "true", Ledger.NO_INSTALLATION)))));

        Plan plan = Planner.plan(
                rules(""), SPOT, node, Instant.EPOCH, new PlanConstraints(Set.of(old), List.of()), Optional.empty());

        assertThat(plan.changes()).map(Change::key).containsExactly(GATE);
        assertThat(plan.ledger().entries()).containsKey(old);
        assertThat(plan.unsettled()).isEmpty();
    }

    @Test
    void keysBeyondTheOwnedListAreSetAndStayOnRecordWhenThePermitNarrows() {
        String roles = IntStream.range(0, 600).mapToObj(i -> "role" + i).collect(joining(","));
        RuleSet wide = rules("{name: a, roles: \"" + roles + "\", taints: \"node-role.kubernetes.io/z:NoSchedule\"}");
        Plan set = Planner.plan(wide, SPOT, NODE, Instant.EPOCH);
        RuleSet narrow = Checkout.rules("version: 1\npermit: {labels: [], taints: []}\nrules: []")
                .rules();

        Plan release = Planner.plan(narrow, SPOT, NODE.after(set.changes(), set.ledger()), Instant.EPOCH);

        assertThat(set.ledger().entries()).hasSize(601);
        assertThat(release.changes())
                .hasSize(Ledger.MAX_OWNED_KEYS)
                .anyMatch(change -> change.key() instanceof Key.Taint);
        assertThat(release.ledger().entries().keySet()).hasSize(101).containsExactlyElementsOf(release.unreleased());
        assertThat(release.problems()).hasSize(101);
        assertThat(release.unsettled()).isEmpty();
    }
}
