package io.rolecall.kube.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class NodeTrimmerTest {
    private static final RuleSet RULES = Checkout.rules("""
            version: 1
            permit: {labels: [node-role.kubernetes.io/*], annotations: [example.com/*]}
            rules:
              - {name: read, when: {nodeLabels: {pool: a}}, roles: [master], taints: ["node-role.kubernetes.io/a:NoSchedule"]}
              - {name: note, annotations: {example.com/note: text}}
            """).rules();

    /** With enough of someone else's annotations, there is no room for the rule's. */
    @ParameterizedTest
    @ValueSource(ints = {10, 250_000})
    void aTrimmedNodeGetsTheVerySamePatch(int padding) {
        ObjectNode json = Json.parseObject("""
                {"metadata": {"name": "n", "uid": "u", "resourceVersion": "1",
                              "labels": {"pool": "a", "kubernetes.io/role": "master", "unread": "x", "old": "v"},
                              "annotations": {"rolecall.io/owned": "old"}},
                 "spec": {"podCIDR": "10.0.0.0/24", "taints": [{"key": "other", "effect": "Future", "timeAdded": "2026-01-01T00:00:00Z", "more": 1}]}}
                """).orElseThrow();
        json.withObject("/metadata/annotations")
                .put("padding", "x".repeat(padding))
                .put(
                        LedgerCodec.ANNOTATION,
                        "{\"version\": 1, \"labels\": {\"old\": {\"rule\": \"gone\", \"value\": \"v\", \"previous\": null}}}");
        NodeDocument whole = new NodeDocument(json);

        NodeDocument trimmed = new NodeTrimmer(RULES).trim(whole, null);

        assertThat(patch(trimmed))
                .isEqualTo(patch(whole))
                .contains("\"old\":null", "\"more\":1", "node-role.kubernetes.io/master");
        assertThat(patch(trimmed).contains("no room")).isEqualTo(padding > 10);
        assertThat(trimmed.state().values().keySet())
                .extracting(Key::name)
                .containsOnly("pool", "kubernetes.io/role", "old");
    }

    @Test
    void afterAHeartbeatTheCopyHasTheNewVersionAndTheEarlierState() {
        NodeTrimmer trimmer = new NodeTrimmer(RULES);
        NodeDocument first = trimmer.trim(node("1", "a"), null);
        NodeState state = first.state();

        NodeDocument afterHeartbeat = trimmer.trim(node("2", "a"), first);
        NodeDocument relabelled = trimmer.trim(node("3", "b"), afterHeartbeat);

        assertThat(afterHeartbeat.state()).isSameAs(state);
        assertThat(patch(afterHeartbeat)).contains("\"resourceVersion\":\"2\"");
        assertThat(first.resourceVersion()).isEqualTo("1");
        assertThat(relabelled.state().get(new Key.Label("pool"))).isEqualTo("b");
    }

    private static NodeDocument node(String version, String pool) {
        return new NodeDocument(Json.parseObject("""
                {"metadata": {"name": "n", "uid": "u", "resourceVersion": "%s", "labels": {"pool": "%s"}}}
                """.formatted(version, pool)).orElseThrow());
    }

    private static String patch(NodeDocument node) {
        return NodePatch.of(node, Planner.plan(RULES, Facts.unread(Optional.empty()), node.state(), Instant.EPOCH))
                .orElseThrow()
                .json();
    }
}
