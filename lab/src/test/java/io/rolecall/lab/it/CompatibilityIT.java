package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.core.node.NodeState;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each earlier version stored still opens. {@code src/test/resources/stored} keeps it, and describes each file. */
class CompatibilityIT extends FleetScene {
    private static final Path STORED = Project.path("lab/src/test/resources/stored");
    private static final Path FIRST = STORED.resolve("a7f8b22");
    private static final String VALUES = "--values=" + FIRST.resolve("values.yaml");

    private final HelmRelease helm = own(new HelmRelease(release.cluster(), unique("compatible")));

    @BeforeEach
    void tagTheMachine() {
        aws.tags().putAll(Map.of("node-role", "worker,gpu", "Team", "Data Science", "l/example.com/zone", "z"));
    }

    /** Registers a stored Node under this test's name, as if this test's installation had written its record. */
    private NodeState restore(String file) {
        String text = Scratch.read(STORED.resolve(file))
                .replaceAll("NAME|right-[0-9a-f]{7}", node.name())
                .replace("stored\\\"", helm.release().namespace() + "\\\"");
        return new NodeDocument(admin().create(Kube.NODES, text)).state();
    }

    /** The Node is as it was before any version had written to it. */
    private void assertAsFound() {
        assertThat(node.labels())
                .containsOnly(
                        Map.entry("kubernetes.io/hostname", node.name()),
                        Map.entry("example.com/team", "original"),
                        Map.entry("example.com/legacy", "old"));
        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(node.state()).isEmpty();
    }

    @Test
    void theFirstVersionsNodeRulesAndValuesOpenWholeAndAnUpgradeChangesNoLabelOrTaint() {
        NodeState before = restore("a7f8b22/node.json");

        helm.deploy(Chart.PATH, VALUES);

        helm.agent(node, aws).run("run", "--once").check();
        helm.deploy(Scratch.read(FIRST.resolve("rules.yaml")));
        helm.agent(node, aws).run("run", "--once").check();

        NodeState after = new NodeDocument(node.get()).state();
        assertThat(after.values()).isEqualTo(before.values());
        assertThat(before.ledger().entries())
                .hasSize(6)
                .allSatisfy((key, entry) -> assertThat(after.ledger().entries().get(key))
                        .isEqualTo(entry.withInstallation(helm.release().namespace())));
        assertThat(node.owned()).hasSize(4);
        assertWrites(1);
        laptop().rules(FIRST.resolve("rules.yaml"))
                .run("cleanup", "--yes", "--node", node.name())
                .check();
        assertAsFound();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a7f8b22", "e9e2911", "f15cea5"})
    void whatItAddedCanBeTakenBackOutsideThePermit(String version) {
        NodeState before = restore(version + "/node.json");
        helm.deploy(Chart.PATH, VALUES);
        helm.agent(node, aws).run("run", "--once").check();
        assertThat(new NodeDocument(node.get()).state().values()).isEqualTo(before.values());

        helm.deploy(Chart.PATH, "--set-json=config={\"safety\": false, \"rules\": []}");
        try (RunningAgent agent = helm.agent(node, aws).start()) {
            agent.await("its additions are gone", () -> node.owned().isEmpty());
        }

        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname", "example.com/team");
        assertThat(node.taints()).containsExactly(NOT_READY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9e2911", "f15cea5"})
    void itsStateAndOwnedListAreTakenOverWithNoWrite(String version) {
        restore(version + "/node.json");
        helm.deploy(Chart.PATH, VALUES);

        helm.agent(node, aws).run("run", "--once").check();
        assertThat(node.owned()).hasSize(4);
        assertWrites(0);

        laptop().rules(FIRST.resolve("rules.yaml"))
                .run("cleanup", "--yes", "--node", node.name())
                .check();
        assertAsFound();
    }

    @Quick
    @ParameterizedTest
    @CsvSource({"e9e2911, 10", "f15cea5, 10"})
    void itsRecipesStillPassAStrictCheckAndTheirCases(String version, int recipes) throws IOException {
        try (Stream<Path> files = Files.list(STORED.resolve(version).resolve("recipes"))) {
            assertThat(files.map(Path::toString).filter(file -> file.endsWith(".cases.yaml")))
                    .hasSize(recipes)
                    .allSatisfy(cases -> {
                        Launch withRules = Launch.withoutCloud().rules(Path.of(cases.replace(".cases", "")));
                        withRules.run("check", "--strict").check();
                        assertThat(withRules.run("test", cases).check()).contains(" 0 failed");
                    });
        }
    }

    @Test
    void theFirstVersionsRecipesWhichHadNoCasesAreStillValid() throws IOException {
        try (Stream<Path> files = Files.list(FIRST.resolve("recipes"))) {
            assertThat(files)
                    .hasSize(9)
                    .allSatisfy(rules ->
                            Launch.withoutCloud().rules(rules).run("check").check());
        }
    }

    @Test
    void valuesForTheControllerAndForSafetyOpenInTheChartAndInCheck() {
        String values = "--values=" + STORED.resolve("f15cea5/values.yaml");

        assertThat(Shell.run(List.of(Project.tool("helm"), "template", Chart.PATH.toString(), values))
                        .check())
                .contains("maxNodes: 3", "pool!=system");
        Launch.withoutCloud().run("check", "--strict", values).check();
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9e2911", "f15cea5"})
    void itsSnapshotGivesThePlanAndStillTellsThatItLacksTheGroupsTags(String version) {
        Launch offline = Launch.withoutCloud()
                .flags(
                        "--facts=" + STORED.resolve(version).resolve("facts.json"),
                        "--node-file=" + STORED.resolve(version).resolve("node-of-facts.json"));

        assertThat(offline.run("plan", "--config=" + Scratch.file("gpu.yaml", GPU_RULES))
                        .check())
                .contains("+ label " + ROLE + "gpu", GPU_TAINT);
        Path ofGroups = Scratch.file(
                "groups.yaml", "version: 1\naws: {groupTags: true}\nrules: [{name: team, roles: $(tags.team)}]");
        assertThat(offline.run("plan", "--config=" + ofGroups).out()).contains("taken without groupTags");
    }
}
