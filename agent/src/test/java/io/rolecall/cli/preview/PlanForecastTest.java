package io.rolecall.cli.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.NodeVerdict;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanForecastTest {
    private static final Instant NOW = Instant.EPOCH.plus(Duration.ofDays(1));
    private static final RuleSet RULES = Checkout.rules("""
            version: 1
            safety: {maxNodes: 1}
            rules: [{name: dedicated, when: {tags: {role: gpu}}, taints: ["node-role.kubernetes.io/gpu:NoSchedule"]}]
            """).rules().withInstallation("ours");

    @ParameterizedTest
    @CsvSource({"theirs, HELD", "ours, WAITING"})
    void aNodeWithNoChangeCountsTowardsTheLimitWhileAnotherInstallationWaitsThere(String owner, NodeVerdict expected)
            throws IOException {
        Waiting held = Waiting.of(new Waiting.Held("a reason"), NOW, List.of(), new Waiting.Identity("id", "basis"));
        Ledger ledger = Ledger.EMPTY.withWaiting(owner, Optional.of(held));
        Map<Key, String> labels = Map.of(Waiting.LABEL, "");
        NodeState shared = NodeState.of("shared", "", Instant.EPOCH, new TreeMap<>(labels), ledger);
        List<NodePlan> plans = List.of(plan(shared, "web"), plan(NodeState.blank("tainted", Instant.EPOCH), "gpu"));

        Map<String, PlanForecast> forecasts = PlanForecast.of(_ -> RULES, plans, () -> Optional.of(List.of()), NOW);

        assertThat(forecasts.get("shared")).isEqualTo(PlanForecast.AT_ONCE);
        assertThat(forecasts.get("tainted").verdict()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1, HELD", "24, WAITING"})
    void aNodeWithNoPlanCountsIfItWentAheadWithinThePeriod(int hoursAgo, NodeVerdict expected) throws IOException {
        Ledger ledger = Ledger.EMPTY.withLastCounted(Optional.of(NOW.minus(Duration.ofHours(hoursAgo))));
        NodeState earlier = NodeState.of("earlier", "", Instant.EPOCH, new TreeMap<>(), ledger);
        List<NodePlan> plans = List.of(plan(NodeState.blank("tainted", Instant.EPOCH), "gpu"));

        assertThat(PlanForecast.of(_ -> RULES, plans, () -> Optional.of(List.of(earlier)), NOW)
                        .get("tainted")
                        .verdict())
                .isEqualTo(expected);
    }

    private static NodePlan plan(NodeState node, String role) {
        Facts facts = Facts.given(Cloud.AWS, Map.of(), Map.of("role", role), "a test");
        return new NodePlan(node, facts, Planner.plan(RULES, facts, node, NOW));
    }
}
