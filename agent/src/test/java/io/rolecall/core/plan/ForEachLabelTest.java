package io.rolecall.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.Checkout;
import io.rolecall.cluster.MadeUpCluster;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodeTrimmer;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForEachLabelTest {
    private static final String RULE = """
            version: 1
            rules:
              - name: each
                forEach: {nodeLabels: ["%s*"]}
                roles: ["$(label.name|trimPrefix:%<s|slug)"]
            """;
    private static final RuleSet RULES =
            Checkout.rules(RULE.formatted("team.example.com/")).rules();
    private static final Facts UNREAD = Facts.unread(Optional.of(Cloud.AWS));

    private static NodeState labelled(String... names) {
        NavigableMap<Key, String> values = new TreeMap<>();
        Stream.of(names).forEach(name -> values.put(new Key.Label(name), "true"));
        return NodeState.of("n", "", Instant.EPOCH, values, Ledger.EMPTY);
    }

    private static NodeState converge(RuleSet rules, NodeState node) {
        Plan plan = Planner.plan(rules, UNREAD, node, Instant.EPOCH);
        assertThat(plan.problems()).isEmpty();
        return node.after(plan.changes(), plan.ledger());
    }

    @Test
    void eachMatchingLabelGivesARoleForAsLongAsItIsThereAndNoCloudIsNeeded() {
        NodeState node = labelled("team.example.com/web", "team.example.com/db", "other");
        NodeState right = converge(RULES, node);
        NodeState relabelled = right.after(
                List.of(new Change(new Key.Label("team.example.com/db"), "true", null, "", "")), right.ledger());

        assertThat(right.roles()).containsExactly("db", "web");
        assertThat(Needs.of(RULES, UNREAD, node)).isEmpty();
        assertThat(Needs.mayDiffer(RULES, right, relabelled)).isTrue();
        assertThat(converge(RULES, relabelled).roles()).containsExactly("web");
    }

    @Test
    void aRuleDoesNotGoThroughItsOwnResults() {
        RuleSet rules = Checkout.rules(RULE.formatted(Roles.PREFIX).replace("slug)", "slug)-x"))
                .rules();

        assertThat(converge(rules, converge(rules, labelled(Roles.PREFIX + "a")))
                        .roles())
                .containsExactly("a", "a-x");
    }

    @Test
    void theControllerKeepsTheLabelsThatMatch() {
        NodeDocument node = MadeUpCluster.node("a", "labels: {team.example.com/web: x, other: x}", "");

        assertThat(new NodeTrimmer(RULES).trim(node, null).state().values())
                .containsOnlyKeys(new Key.Label("team.example.com/web"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            forEach: {nodeLabels: 'a/*'}, roles: $(tag.name)       ; need a forEach of tags
            forEach: {tags: 'a*'}, roles: $(label.name)            ; need a forEach of nodeLabels
            forEach: {tags: a, nodeLabels: b}, roles: x            ; has both tags and nodeLabels
            forEach: {nodeLabels: '*/a'}, removeLabels: node-role.kubernetes.io/a ; which rule "r" removes
            """)
    void aMistakeIsNamed(String fields, String message) {
        assertThatThrownBy(() -> Checkout.rules("version: 1\nrules: [{name: r, " + fields + "}]"))
                .hasMessageContaining(message);
    }
}
