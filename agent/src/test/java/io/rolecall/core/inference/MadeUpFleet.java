package io.rolecall.core.inference;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.command.init.DraftYaml;
import io.rolecall.command.test.CaseResult;
import io.rolecall.config.RuleCase;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/** Nodes and their machines, and the rules that are drafted from them. Every draft is checked as a user would check it. */
final class MadeUpFleet {
    /** Tags and labels are {@code name=value} with spaces between. {@code #} in either stands for something that each machine has its own of.
     * A word after {@code %} stands for what a tool generates in the name of a group. */
    record Kind(Cloud cloud, String tags, String metadata, String labels) {
        static Kind aws(String tags, String labels) {
            return new Kind(
                    Cloud.AWS,
                    tags + " Name=web-# aws:ec2launchtemplate:version=7 kubernetes.io/cluster/shop=owned Owner=UNUSED",
                    "",
                    labels);
        }
    }

    private final Random random;
    private final List<SurveyedNode> surveyed = new ArrayList<>();
    private final List<SurveyedNode> leftOut = new ArrayList<>();
    private int machines;
    private int generation;
    Draft draft;
    DraftYaml yaml;
    private RulesFile file;

    MadeUpFleet(long seed) {
        random = new Random(seed);
    }

    /** Each of {@code keys} is a role, {@code role=value}, or a taint as {@code role:Effect}. This returns the names of the Nodes. */
    List<String> add(int count, Kind kind, String keys) {
        return IntStream.range(0, count)
                .mapToObj(_ -> add(node(kind, keys), facts(kind)))
                .toList();
    }

    String add(NodeState node, Facts facts) {
        surveyed.add(SurveyedNode.of(node, facts));
        return node.name();
    }

    /** Adds a node that the draft is not for. */
    void leaveOut(Kind kind) {
        leftOut.add(SurveyedNode.of(node(kind, ""), facts(kind)));
    }

    NodeState node(Kind kind, String keys) {
        String name = "node-" + machines++;
        NavigableMap<Key, String> values = new TreeMap<>();
        pairs(kind.labels() + " kubernetes.io/os=linux kubernetes.io/hostname=" + name)
                .forEach((key, value) -> values.put(new Key.Label(key), value));
        pairs(keys)
                .forEach((key, value) -> values.put(
                        Key.parse(key.contains("/") ? key : Roles.PREFIX + key).orElseThrow(), value));
        return NodeState.of(name, "", Instant.EPOCH, values, Ledger.EMPTY);
    }

    Facts facts(Kind kind) {
        Map<String, String> tags = pairs(kind.tags());
        Map<String, String> metadata = pairs("instanceId=i-# zone=z" + random.nextInt(3) + " instanceType=t"
                + random.nextInt(2) + " lifecycle=on-demand " + kind.metadata());
        return kind.cloud() == Cloud.NONE
                ? Facts.unread(Optional.empty())
                : Facts.given(kind.cloud(), metadata, tags, "");
    }

    private Map<String, String> pairs(String text) {
        Map<String, String> pairs = new HashMap<>();
        Text.pieces(generated(text).replace("#", "%016x".formatted(random.nextLong())), " ").stream()
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> pairs.put(pair[0], pair.length > 1 ? pair[1] : ""));
        return pairs;
    }

    /** From now on, each group has a newly generated name. */
    void replaceEveryGroup() {
        generation++;
    }

    private String generated(String text) {
        Random ofGroup = new Random(31L * generation
                + text.replaceAll("(zone|instanceType)=\\S*", "").hashCode());
        return text.replace("%uuid", new UUID(ofGroup.nextLong(), ofGroup.nextLong()).toString())
                .replace("%terraform", "2026%014d%08x".formatted(ofGroup.nextInt(1 << 30), ofGroup.nextInt()))
                .replace("%digits", "%08d".formatted(ofGroup.nextInt(100_000_000)))
                .replace("%hex", "%08x".formatted(ofGroup.nextInt()))
                .replace(
                        "%stack",
                        Long.toString(ofGroup.nextLong(1L << 57, 1L << 62), 36).toUpperCase(Locale.ROOT));
    }

    Inference.Result infer() {
        return Inference.draft(surveyed, leftOut);
    }

    /** Gives the rules file, once that has passed {@code check --strict} and its cases have passed {@code test}. Every group is then replaced. */
    String draft() {
        Inference.Result result = infer();
        assertThat(result).isInstanceOf(Draft.class);
        replaceEveryGroup();
        draft = (Draft) result;
        yaml = new DraftYaml(draft, CloudSettings.DEFAULT);
        file = Checkout.rules(yaml.rules());
        assertThat(yaml.rules().lines()).noneMatch(line -> line.strip().startsWith("remove"));
        assertThat(file.warnings()).as(yaml.rules()).isEmpty();
        assertThat(yaml.rules() + yaml.cases()).doesNotContain("UNUSED").isASCII();
        try {
            Path cases = Files.writeString(Files.createTempFile("cases", ".yaml"), yaml.cases());
            assertThat(RuleCase.load(cases, file))
                    .allSatisfy(each -> assertThat(new CaseResult(each, file.rules()).differences())
                            .as(yaml.rules() + yaml.cases())
                            .isEmpty());
            Files.delete(cases);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return yaml.rules();
    }

    /** What the draft gives a new node of this kind, written as for {@link #add}. */
    String next(Kind kind) {
        return given(file.rules(), node(kind, ""), facts(kind));
    }

    String next(NodeState node, Facts facts) {
        return given(file.rules(), node, facts);
    }

    static String given(RuleSet rules, NodeState node, Facts facts) {
        Plan plan = Planner.plan(rules, facts, node, Instant.EPOCH);
        assertThat(plan.problems()).isEmpty();
        return plan.changes().stream()
                .map(change -> change.key().id().replace(Roles.PREFIX, "")
                        + (change.value().isEmpty() ? "" : "=" + change.value()))
                .collect(joining(" "));
    }

    List<String> outliers() {
        return draft.outliers().stream().map(outlier -> outlier.node().name()).toList();
    }
}
