package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the globs in removeLabels and removeTaints take away, and what they never do. */
class PruningTest {
    private static final String PRUNE =
            "{name: prune, removeLabels: [\"node-role.kubernetes.io/*\"], removeTaints: [\"node-role.kubernetes.io/*\"]}";
    private static final String ROLE = "{name: role, roles: $(tags.role)}";
    private static final Facts OUTAGE = Facts.unread(Optional.of(Cloud.AWS)).afterFailure("an outage");

    private NodeState node;

    /** Each key is a role, or a role's taint as {@code role:Effect}. */
    private void given(String keys) {
        NavigableMap<Key, String> values = new TreeMap<>();
        Text.pieces(keys, " ")
                .forEach(key -> values.put(Key.parse(Roles.PREFIX + key).orElseThrow(), "was"));
        node = NodeState.of("n", "", Instant.EPOCH, values, Ledger.EMPTY);
    }

    private static RuleSet rules(String... rules) {
        return Checkout.rules("version: 1\nrules: [" + String.join(", ", rules) + "]")
                .rules();
    }

    private static Facts tagged(String role) {
        return Facts.given(Cloud.AWS, Map.of(), Map.of("role", role), "");
    }

    private Plan apply(RuleSet rules, Facts facts) {
        Plan plan = Planner.plan(rules, facts, node, Instant.EPOCH);
        node = node.after(plan.changes(), plan.ledger());
        assertThat(Planner.plan(rules, facts, node, Instant.EPOCH).changes())
                .as("a second pass")
                .isEmpty();
        return plan;
    }

    private String keys() {
        return node.values().keySet().stream()
                .map(key -> key.id().replace(Roles.PREFIX, ""))
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            removeLabels: "node-role.kubernetes.io/*"                # worker wroker                    # worker
            removeLabels: "node-role.kubernetes.io/wro*"             # db worker wroker                 # db worker
            removeLabels: {regex: ".*/(a|b)"}                        # a b c                            # c worker
            removeLabels: "*"                                        # control-plane etcd Master old    # Master control-plane etcd worker
            removeTaints: "node-role.kubernetes.io/*"                # master:NoSchedule gpu:NoSchedule # worker master:NoSchedule
            removeTaints: "node-role.kubernetes.io/*"                # a:NoExecute a:PreferNoSchedule   # worker a:NoExecute
            removeTaints: "node-role.kubernetes.io/*:NoSchedule"     # a:NoSchedule a:PreferNoSchedule  # worker a:PreferNoSchedule
            removeTaints: node-role.kubernetes.io/a                  # a:NoSchedule a:PreferNoSchedule b:NoSchedule # worker b:NoSchedule
            removeTaints: "node-role.kubernetes.io/a:NoSchedule"     # a:NoSchedule a:PreferNoSchedule  # worker a:PreferNoSchedule
            removeLabels: "node-role.kubernetes.io/$(tags.role)x"    # other workerx                    # other worker
            """)
    void aFirstRuleRemoves(String removal, String before, String after) {
        given(before);
        apply(rules("{name: prune, " + removal + "}", ROLE), tagged("worker"));
        assertThat(keys()).isEqualTo(after);
    }

    @Test
    void anInheritedNodeThatIsRetaggedLosesItsOldRoleAndTaintAndGetsThemBackOnRelease() {
        given("gpu gpu:NoSchedule");
        NodeState inherited = node;
        RuleSet rules = rules(
                PRUNE, ROLE, "{name: t, when: {roles: gpu}, taints: \"node-role.kubernetes.io/gpu=was:NoSchedule\"}");
        assertThat(apply(rules, tagged("gpu")).changes()).isEmpty();

        assertThat(apply(rules, tagged("web")).newChanges()).anyMatch(Change::isLoss);
        assertThat(keys()).isEqualTo("web");

        apply(rules(), tagged("web"));
        assertThat(node).isEqualTo(inherited);
    }

    @Test
    void aRoleThatIsAskedForAgainComesBackWithItsOldValue() {
        given("gpu");
        apply(rules(PRUNE, ROLE), tagged("web"));
        apply(rules(PRUNE, ROLE), tagged("gpu"));
        assertThat(node.values()).isEqualTo(Map.of(Roles.label("gpu"), "was"));
    }

    @Test
    void whileARuleIsUndecidedNothingMoreGoesAndNothingComesBack() {
        given("old worker");
        apply(rules(PRUNE, ROLE), OUTAGE);
        apply(rules(PRUNE, "{name: role, onError: warn, roles: $(tags.role)}"), OUTAGE);
        assertThat(keys()).isEqualTo("old worker");

        apply(rules(PRUNE, ROLE), tagged("worker"));
        apply(rules(PRUNE, ROLE), OUTAGE);
        assertThat(keys()).isEqualTo("worker");
    }

    @Test
    void theGateKubernetesOwnTaintsAndAnotherInstallationsKeysAreNeverMatched() {
        given("");
        apply(rules("{name: theirs, roles: theirs}").withInstallation("second"), OUTAGE);
        Key gate = new Key.Taint(Gate.DEFAULT.taint(), Effect.NO_SCHEDULE);
        Key cordon = new Key.Taint("node.kubernetes.io/unschedulable", Effect.NO_SCHEDULE);
        node = node.after(
                List.of(new Change(gate, null, "", "", ""), new Change(cordon, null, "", "", "")), node.ledger());

        Plan plan = apply(
                Checkout.rules(
                                "version: 1\npermit: {taints: \"*\"}\nrules: [{name: p, removeLabels: \"*\", removeTaints: \"*\"}]")
                        .rules(),
                OUTAGE);

        assertThat(plan.changes()).extracting(Change::purpose).containsExactly(Change.Purpose.LIFT_GATE);
        assertThat(node.values()).containsOnlyKeys(Roles.label("theirs"), cordon);
    }

    @Test
    void aNodeWithTooManyMatchesKeepsTheRestAndHasAProblem() {
        given(IntStream.range(0, Pruning.MAX_KEYS + 5).mapToObj(i -> "r" + i).collect(joining(" ")));
        assertThat(apply(rules(PRUNE), OUTAGE).problems())
                .singleElement()
                .asString()
                .contains("use a narrower glob");
        assertThat(node.values()).hasSize(5);
    }

    @Property(seed = "20260101", tries = 200)
    void afterAnyTagsAndOutagesTheRulesAreTheWholeTruthAndCleanupRestoresTheStart(@ForAll long seed) {
        Random random = new Random(seed);
        Supplier<List<String>> some = () ->
                Stream.of("a", "b", "c", "d").filter(_ -> random.nextBoolean()).toList();
        given(String.join(" ", some.get()));
        NodeState start = node;
        for (int step = 0; step < 6; step++) {
            List<String> roles = some.get();
            boolean isAway = random.nextInt(4) == 0;
            String before = keys();
            apply(rules(PRUNE, ROLE), isAway ? OUTAGE : tagged(String.join(",", roles)));
            assertThat(keys()).isEqualTo(isAway ? before : String.join(" ", roles));
        }
        apply(rules(), OUTAGE);
        assertThat(node).isEqualTo(start);
    }
}
