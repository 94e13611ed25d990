package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.core.node.Ledger;
import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever Rolecall added it can take back, and it never forgets a key that it could not release. */
class OwnershipIT extends Scene {
    private static final String TAINT = "example.com/dedicated=true:NoSchedule";
    private static final String NARROW = "version: 1\nsafety: off\n" + ROLE_RULE;
    private static final String WIDE =
            "version: 1\nsafety: off\npermit: {labels: [" + ROLE + "*, example.com/*], taints: [example.com/*]}\n"
                    + ROLE_RULE + "  - {name: dedicate, labels: {example.com/team: a}, taints: \"" + TAINT + "\"}\n";

    private final HelmRelease helm = own(new HelmRelease(release.cluster(), unique("owner")));

    private void rollOut(HelmRelease which) {
        which.agent(node, aws).run("run", "--once").check();
    }

    @Test
    void aRollbackTakesBackWhatTheNewerRevisionAdded() {
        node.register();
        helm.deploy(NARROW);
        rollOut(helm);
        Ledger before = new NodeDocument(node.get()).state().ledger();
        helm.deploy(WIDE);
        rollOut(helm);
        assertThat(node.taints()).contains(TAINT);

        helm.rollback();
        rollOut(helm);

        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname", ROLE + "worker");
        assertThat(new NodeDocument(node.get()).state().ledger())
                .usingRecursiveComparison()
                .ignoringFields("histories")
                .isEqualTo(before);
        assertWrites(3);
    }

    @Test
    void theDocumentedUninstallLeavesNothingWhateverThePermitWas() {
        node.register();
        helm.deploy(WIDE);
        rollOut(helm);

        helm.deploy("version: 1\nsafety: off\nrules: []\n");
        rollOut(helm);
        helm.uninstall();
        laptop().run("cleanup", "--node", node.name(), "--keep-keys").check();

        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname");
        assertThat(node.get().at("/metadata/annotations")).isEmpty();
    }

    @Test
    void afterAnUninstallCleanupNeedsNoRulesFile() {
        node.register();
        helm.deploy(WIDE);
        rollOut(helm);
        helm.uninstall();

        Shell.Result cleanup = laptop().run("cleanup", "--yes", "--node", node.name());

        assertThat(cleanup.exit()).isZero();
        assertThat(cleanup.err())
                .contains("outside permit, but on the owned list: example.com/team, example.com/dedicated:NoSchedule");
        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname");
        assertThat(node.get().at("/metadata/annotations")).isEmpty();
    }

    @Test
    void aValueThatCannotBeRestoredIsReportedUntilThePermitAllowsIt() {
        node.register("", Map.of("example.com/team", "original"));
        helm.deploy(WIDE);
        rollOut(helm);
        helm.deploy(NARROW);
        node.addTaint(GATE);

        rollOut(helm);

        assertThat(node.taints()).containsExactly(NOT_READY);
        assertThat(node.problems())
                .singleElement()
                .asString()
                .contains("cannot release label example.com/team", "\"original\"", "widen permit");
        assertThat(laptop().run("status", node.name()).check()).contains("cannot release label example.com/team");
        Shell.Result cleanup = laptop().run("cleanup", "--yes", "--node", node.name());
        assertThat(cleanup.exit()).isEqualTo(1);
        assertThat(cleanup.err()).contains("example.com/team");
        laptop().rules(WIDE).run("cleanup", "--yes", "--node", node.name()).check();
        assertThat(node.labels()).containsEntry("example.com/team", "original");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rules: []",
                "permit: {labels: [example.com/*]}\nrules: [{name: b, labels: {example.com/team: b}}]"
            })
    void theValueToRestoreSurvivesTwoAgentsThatOverlap(String newRules) {
        useOwnRelease(WIDE);
        node.register("", Map.of("example.com/team", "original"));
        RunningAgent former = start(launch().rules(WIDE)).awaitReady();

        RunningAgent next = start(launch().rules("version: 1\nsafety: off\n" + newRules));
        next.await("the two have undone each other's work", () -> writes().size() > 10);
        former.close();
        next.close();

        launch().rules("version: 1\nsafety: off\npermit: {labels: [example.com/*]}\nrules: []")
                .run("run", "--once")
                .check();
        assertThat(node.labels())
                .containsOnly(entry("kubernetes.io/hostname", node.name()), entry("example.com/team", "original"));
        assertThat(node.taints()).containsExactly(NOT_READY);
    }

    @Test
    void twoReleasesShareANodeAndEachCanBeSeenAndCleanedUpApart() {
        HelmRelease second = own(new HelmRelease(release.cluster(), unique("second")));
        String secondName = second.release().namespace();
        node.register();
        helm.deploy(WIDE);
        second.deploy(
                QUICK + "rules: [{name: own, roles: second}, {name: broken, required: true, roles: $(tags.absent)}]");
        start(helm.agent(node, aws)).awaitReady();
        try (RunningAgent other = second.agent(node, aws).start()) {
            awaitProblem(other, "tag absent is absent");
            awaitRefreshes(other, 2);
        }

        assertWrites(2);
        assertThat(laptop().run("status", node.name()).check())
                .contains("installation " + secondName + ", rule \"broken\"");
        assertThat(laptop().run(
                                "status",
                                node.name(),
                                "--instance",
                                helm.release().namespace())
                        .check())
                .doesNotContain("broken");
        LabNode waiting = new LabNode(admin(), unique("waiting")).register();
        assertThat(laptop().run("cleanup", "--yes", "--node", waiting.name(), "--instance", secondName)
                        .err())
                .contains("gates are left on");
        assertThat(waiting.isGated())
                .as("its gate may be the other release's to lift")
                .isTrue();
        laptop().run("cleanup", "--yes", "--node", node.name(), "--instance", secondName)
                .check();
        assertThat(node.owned())
                .containsExactly("example.com/team", ROLE + "worker", "example.com/dedicated:NoSchedule");
        assertThat(node.hasRole("second")).isFalse();
        assertThat(node.state()).doesNotContain(secondName);
        assertThat(laptop().run("plan", "--node", node.name(), "--tag", "a=b").check())
                .as("the plan of the one instance that is left")
                .contains("- label " + ROLE + "worker=");
    }

    @ParameterizedTest
    @ValueSource(strings = {"labels: {example.com/k%d: v}", "taints: \"example.com/k%d:NoSchedule\""})
    void aFullOwnedListIsWithinThePolicysCostLimitAndKeysBeyondItStayOnRecord(String action) {
        String rules = IntStream.range(0, 510)
                .mapToObj(i -> "  - {name: r" + i + ", " + action.formatted(i) + "}\n")
                .collect(joining(
                        "",
                        "version: 1\nsafety: off\npermit: {labels: [example.com/*], taints: [example.com/*]}\nrules:\n",
                        ""));
        node.register();
        helm.deploy(rules);
        rollOut(helm);
        assertThat(node.owned()).hasSize(500);
        node.annotate("rolecall.io/owned", null);
        rollOut(helm);
        assertThat(node.owned()).as("listed again, as after an upgrade").hasSize(500);

        helm.deploy("version: 1\nsafety: off\nrules: []\n");
        rollOut(helm);

        assertThat(node.labels().size() + node.taints().size()).isEqualTo(2 + 10);
        assertThat(node.problems()).hasSize(10).allMatch(problem -> problem.contains("not on the owned list"));
        assertWrites(3);
    }

    @Test
    void aKeyThatThePolicyWillNotListDoesNotHoldUpTheOthers() {
        node.register("", Map.of("example.com/team", "a"), GATE);
        node.annotate(
                "rolecall.io/state",
                "{\"version\":1,\"labels\":{\"example.com/team\":{\"rule\":\"t\",\"value\":\"a\",\"previous\":null}}}");

        launch().rules("version: 1\nsafety: off\npermit: {labels: [" + ROLE + "*, example.com/*]}\n" + ROLE_RULE
                        + "  - {name: t, labels: {example.com/team: a}}")
                .run("run", "--once")
                .check();

        assertThat(node.owned()).containsExactly(ROLE + "worker");
        assertThat(node.isGated()).isFalse();
        assertThat(node.problems())
                .singleElement()
                .asString()
                .contains("cannot put keys that were set earlier on the owned list");
    }

    @Test
    void aStateOfANewerVersionIsAProblem() {
        // Other tests' controllers would put the shared cluster in controller mode.
        useOwnCluster();
        String state = "{\"version\":2,\"labels\":7}";
        node.register("", Map.of(ROLE + "worker", ""));
        node.annotate("rolecall.io/state", state);

        RunningAgent agent = start(launch()).awaitReady();

        awaitWarning(agent, "a newer version of Rolecall wrote");
        assertThat(agent.metric("rolecall_problems")).isEqualTo(1);
        assertThat(laptop().run("status", node.name(), "-o", "json").check())
                .contains("\"state\":\"problem\"", "a newer version");
        assertThat(laptop().run("cleanup", "--yes", "--node", node.name()).exit())
                .isEqualTo(1);
        assertThat(node.state()).isEqualTo(state);
    }

    @Test
    void annotationsAreOwnedConfinedAndTakenBackAsLabelsAre() {
        String owner = "Dana \"ops\"\n<日本>";
        String rules =
                "version: 1\nsafety: off\npermit: {annotations: [{regex: 'example\\.com/(owner|big)'}]}\n" + ROLE_RULE
                        + "  - {name: notes, onError: warn, annotations: {example.com/owner: $(tags.Owner), example.com/big: \""
                        + "$(tags.Big)".repeat(5) + "\"}}";
        aws.tags().putAll(Map.of("Owner", owner, "Big", "x".repeat(1000)));
        node.register().annotate("example.com/theirs", "x");
        helm.deploy(NARROW);
        helm.deploy(rules);

        rollOut(helm);

        assertThat(Json.strings(node.get().at("/metadata/annotations")))
                .containsEntry("example.com/owner", owner)
                .doesNotContainKey("example.com/big");
        assertThat(node.owned()).containsExactly(ROLE + "worker", "example.com/owner:annotation");
        assertThat(node.isGated()).isFalse();
        assertThat(laptop().run("status", node.name()).check())
                .contains("annotation example.com/owner=\"Dana", "larger than 4096 bytes");
        assertThat(laptop().run("cleanup", "--yes", "--node", node.name(), "--dry-run")
                        .check())
                .contains("would remove annotation example.com/owner");
        Kube asAgent = new Kube(helm.release().agentOn(node.name()));
        for (String change : List.of(
                "\"example.com/theirs\": null",
                "\"example.com/owners\": \"\"",
                "\"rolecall.io/owned\": \"example.com/theirs:annotation\"",
                "\"rolecall.io/owned\": \"example.com/big:annotation\"")) {
            assertThat(asAgent.send("PATCH", node.path(), "{\"metadata\": {\"annotations\": {" + change + "}}}")
                            .status())
                    .as(change)
                    .isEqualTo(403);
        }

        helm.rollback();
        rollOut(helm);

        assertThat(node.get().at("/metadata/annotations").propertyNames())
                .containsExactlyInAnyOrder("example.com/theirs", "rolecall.io/state", "rolecall.io/owned");
        assertWrites(2 + 4);
    }

    @Test
    void anAnnotationForWhichTheNodeHasNoRoomDoesNotFailTheOtherKeys() {
        String rules =
                "version: 1\nsafety: off\npermit: {annotations: note}\nrules: [{name: a, roles: worker, annotations: {note: "
                        + "x".repeat(4000) + "}}]";
        useOwnRelease(rules);
        node.register().annotate("example.com/padding", "x".repeat(256 * 1024 - 6000));

        launch().rules(rules).run("run", "--once").check();

        assertThat(node.hasRole("worker")).isTrue();
        assertThat(node.problems()).singleElement().asString().contains("no room on the Node for annotation note");
        assertWrites(1);
    }
}
