package io.rolecall.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.config.RulesFile;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Key;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;

/** Each directory of {@code src/test/scenarios} has rules, facts, a Node, and the plan expected an hour after its creation. */
class ScenarioTest {
    private static final Instant NOW = Instant.parse("2026-01-01T01:00:00Z");

    @TestFactory
    List<DynamicTest> scenarios() throws IOException {
        try (Stream<Path> directories = Files.list(Checkout.path("agent/src/test/scenarios"))) {
            return directories
                    .sorted()
                    .map(directory ->
                            DynamicTest.dynamicTest(directory.getFileName().toString(), () -> check(directory)))
                    .toList();
        }
    }

    private static void check(Path directory) {
        RuleSet rules = RulesFile.load(directory.resolve("rules.yaml")).rules();
        Facts facts = facts(YamlFile.load(directory.resolve("facts.yaml")));
        NodeModel node = new NodeModel(YamlFile.load(directory.resolve("node.yaml")));
        JsonNode expected = YamlFile.load(directory.resolve("expected.yaml"));
        String name = directory.getFileName().toString();

        Plan plan = Planner.plan(rules, facts, node.document().state(), NOW);

        assertThat(plan.changes())
                .as(name)
                .map(change -> change.summary() + " (" + change.rule() + ")")
                .containsExactlyElementsOf(texts(expected.path("changes")));
        assertThat(plan.problems())
                .as(name)
                .zipSatisfy(
                        texts(expected.path("problems")),
                        (problem, part) -> assertThat(problem.message()).contains(part));
        assertThat(plan.unsettled().isEmpty())
                .as(name)
                .isEqualTo(expected.path("right").asBoolean());
        node.apply(plan);
        if (expected.has("owned")) {
            assertThat(node.document().state().ledger().entries().keySet())
                    .as(name)
                    .map(Key::id)
                    .containsExactlyElementsOf(texts(expected.path("owned")));
        }
        assertThat(node.apply(Planner.plan(rules, facts, node.document().state(), NOW)))
                .as(name + ": a second write")
                .isFalse();
    }

    private static Facts facts(JsonNode given) {
        Cloud cloud = Cloud.of(given.path("cloud").asString("aws")).orElseThrow();
        Facts facts = Facts.given(cloud, Map.of(), Json.strings(given.path("tags")), "")
                .withMachine(new Reading.Known<>(
                        new Machine(
                                Json.strings(given.path("metadata")), Json.text(given, "resource"), Optional.empty()),
                        ""))
                .withWarming(new Reading.Known<>(given.path("warming").asBoolean(false), ""))
                .withGroupTags(new Reading.Known<>(Tags.of(cloud, Json.strings(given.path("groupTags"))), ""));
        List<String> unknown = texts(given.path("unknown"));
        facts = unknown.contains("TAGS") ? facts.withTags(Reading.failed(Source.TAGS, "an outage")) : facts;
        return unknown.contains("GROUP_TAGS")
                ? facts.withGroupTags(Reading.failed(Source.GROUP_TAGS, "an outage"))
                : facts;
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
