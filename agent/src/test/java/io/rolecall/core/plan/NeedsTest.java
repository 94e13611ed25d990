package io.rolecall.core.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class NeedsTest {
    private static final List<String> CONDITIONS = List.of(
            "",
            "metadata: {group: gpu}",
            "metadata: {group: other}",
            "metadata: {lifecycle: spot}",
            "metadata: {cloud: aws}",
            "tags: {role: gpu}",
            "tags: {absent: \"*\"}",
            "nodeLabels: {pool: a}",
            "nodeName: other",
            "roles: gpu",
            "roles: gpu, metadata: {group: gpu}");
    private static final List<String> ACTIONS = List.of(
            "roles: gpu",
            "roles: $(tags.role)",
            "roles: $(tags.bad)",
            "roles: $(metadata.group)",
            "roles: $(metadata.zone)",
            "roles: $(nodeLabels.pool)",
            "required: true, roles: [$(tags.absent), $(metadata.group)]",
            "import: cluster-autoscaler",
            "onError: warn, forEach: {tags: \"r*\"}, roles: [$(tag.value), $(metadata.group|default:none)]",
            "required: true, import: {labelPrefix: l/}");
    private static final Facts TRUTH = Facts.given(
            Cloud.AWS, Map.of("group", "gpu", "lifecycle", "spot"), Map.of("role", "gpu", "bad", "not valid"), "");
    private static final NodeState NODE =
            NodeState.of("node-1", "", Instant.EPOCH, new TreeMap<>(Map.of(new Key.Label("pool"), "a")), Ledger.EMPTY);

    @Provide
    Arbitrary<List<String>> rules() {
        return Combinators.combine(Arbitraries.of(CONDITIONS), Arbitraries.of(CONDITIONS), Arbitraries.of(ACTIONS))
                .as((when, unless, action) -> "when: {" + when + "}, unless: {" + unless + "}, " + action)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Property(seed = "20260101", tries = 2000)
    void onceEveryNeededSourceHasBeenReadNoRuleIsStillWaiting(@ForAll("rules") List<String> bodies) {
        RuleSet rules = Checkout.rules(IntStream.range(0, bodies.size())
                        .mapToObj(i -> "  - {name: r" + i + ", " + bodies.get(i) + "}\n")
                        .collect(joining("", "version: 1\nrules:\n", "")))
                .rules();

        // The agent asks what is needed twice: at the start, and once it has the metadata.
        Facts facts = Facts.unread(TRUTH.cloud());
        for (int round = 0; round < 2; round++) {
            for (Source source : Needs.of(rules, facts, NODE)) {
                facts = read(facts, source);
            }
        }

        assertThat(Planner.plan(rules, facts, NODE, Instant.EPOCH).ruleResults())
                .noneMatch(result -> result instanceof RuleResult.Undecided undecided
                        && (undecided.pending() || !undecided.missing().isEmpty()));
    }

    private static Facts read(Facts facts, Source source) {
        return switch (source) {
            case METADATA -> facts.withMachine(TRUTH.machine());
            case WARM_POOL -> facts.withWarming(TRUTH.warming());
            case TAGS -> facts.withTags(TRUTH.tags());
            case GROUP -> facts.withGroup(TRUTH.group());
            case GROUP_TAGS -> facts.withGroupTags(TRUTH.groupTags());
        };
    }
}
