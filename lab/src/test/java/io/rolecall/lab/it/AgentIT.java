package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.providers.Clouds;
import io.rolecall.json.Json;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The agent's main job. */
class AgentIT extends Scene {

    @Quick
    @ParameterizedTest
    @EnumSource(TagPath.class)
    void aNewNodeGetsItsRoleAndLosesItsGateInOneWriteAndNoMoreAtRest(TagPath path) {
        FakeCloud cloud = own(path.start(Map.of("node-role", "worker", "unread", "PRIVATE")));
        node.register(cloud.providerId(), Map.of(), GATE, "other:NoSchedule");

        RunningAgent agent = start(launch(cloud)
                        .rules(path.settings() + "refresh: {metadata: 1s, api: 1s}\n" + ROLE_RULE)
                        .flags("--resync", "1s"))
                .awaitReady();
        String logWhenReady = agent.log();
        agent.await(
                "the policy has been checked",
                () -> release.cluster().audit().of(node.name()).stream().anyMatch(AuditLog.Request::dryRun));
        awaitRefreshes(agent, 2);

        assertThat(node.labels()).containsEntry(ROLE + "worker", "");
        assertThat(node.taints()).containsExactly("other:NoSchedule", NOT_READY);
        assertWrites(1);
        assertThat(agent.log())
                .isEqualTo(logWhenReady)
                .contains("add label " + ROLE + "worker= (rule role-tag: tag node-role is \"worker\")")
                .doesNotContain("PRIVATE");
        assertThat(agent.probe("/metrics").body())
                .contains(
                        "rolecall_ready 1",
                        "rolecall_gated 0",
                        "rolecall_problems 0",
                        "rolecall_admission_policy_missing 0",
                        "rolecall_changes_total{op=\"add\"} 1");
    }

    @Quick
    @Test
    void driftIsRepairedTheGateIsLiftedAgainAndAnEditedTagIsFollowed() {
        node.register();
        RunningAgent agent = start(launch().rules(QUICK + ROLE_RULE)).awaitReady();

        node.label(ROLE + "worker", null);
        agent.await("the label is back", () -> node.hasRole("worker"));
        node.addTaint(GATE);
        agent.await("the gate is lifted again", () -> !node.isGated());
        aws.tags().put("node-role", "gpu");
        agent.await("the new role is set", () -> node.hasRole("gpu"));

        assertThat(node.hasRole("worker")).isFalse();
        assertWrites(4);
    }

    @Test
    void aNodeThatRegistersLateOrAgainIsLabelled() {
        RunningAgent agent = start(launch());
        agent.await(
                "it says what it waits for", () -> agent.probe("/readyz").body().contains("does not exist yet"));

        node.register();
        agent.await("the node is labelled", () -> node.hasRole("worker"));
        admin().delete(node.path());
        node.register();
        agent.await("the new Node is labelled", () -> node.hasRole("worker") && !node.isGated());

        assertWrites(2);
    }

    @Test
    void stoppingAndRestartingChangesNothing() {
        node.register();
        Shell.Result stopped = start(launch()).awaitReady().child().terminate();
        JsonNode before = node.get();

        assertThat(stopped.exit()).isZero();
        assertThat(launch().run("run", "--once").exit()).isZero();
        assertThat(node.get()).isEqualTo(before);
        assertWrites(1);
    }

    @Test
    void aDryRunLogsTheChangesAndWritesNothing() {
        node.register();

        Shell.Result result = launch().run("run", "--once", "--dry-run");

        assertThat(result.exit()).isZero();
        assertThat(result.err()).contains("dry run: would add label " + ROLE + "worker=");
        assertThat(release.cluster().audit().of(node.name()))
                .extracting(AuditLog.Request::verb)
                .isSubsetOf("list", "watch");
        assertThat(node.isGated()).isTrue();
    }

    @Test
    void aBadRulesFileEndsTheAgentBeforeAnyRequest() {
        node.register();

        Shell.Result result = launch().rules("version: 1\nrules:\n  - name: gpu\n    rolse: [gpu]\n")
                .run("run");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err())
                .endsWith("rolecall.yaml:4:5: unknown field \"rolse\" in rule \"gpu\"; did you mean \"roles\"?\n")
                .hasLineCount(1);
        assertThat(release.cluster().audit().of(node.name())).isEmpty();
        assertThat(aws.calls()).isEmpty();
    }

    @Test
    void aProblemIsReportedOnceEverywhereAndItsTagCannotForgeALine() {
        aws.tags().putAll(Map.of("node-role", "a b\n{\"level\":\"FORGED\"}\u001b[2J", "unread", "PRIVATE"));
        node.register();
        RunningAgent agent = start(launch().rules(QUICK + ROLE_RULE).flags("--log-format", "json"));
        agent.await("an Event is sent", () -> !node.warnings().isEmpty());
        awaitRefreshes(agent, 2);

        assertThat(node.problems())
                .singleElement()
                .asString()
                .startsWith("tag node-role is \"a b\\n")
                .contains("not a valid role");
        assertThat(node.warnings())
                .containsExactly("rule \"role-tag\": " + node.problems().getFirst());
        assertThat(agent.log().lines().map(line -> Json.parseObject(line).orElseThrow()))
                .noneMatch(line -> Json.text(line, "level").equals("FORGED"))
                .filteredOn(line -> Json.text(line, "rule").equals("role-tag"))
                .hasSize(1);
        assertThat(agent.probe("/metrics").body())
                .contains("rolecall_problems 1", "rolecall_problems_reported_total 1")
                .doesNotContain("FORGED");
        assertThat(agent.log() + node.state()).doesNotContain("PRIVATE");
        assertThat(agent.probe("/readyz"))
                .matches(probe -> probe.status() == 503
                        && probe.body().contains("is undecided")
                        && !probe.body().contains("FORGED"));
        assertThat(node.isGated()).isTrue();

        aws.tags().put("node-role", "worker");
        agent.awaitReady();
        assertThat(node.problems()).isEmpty();
    }

    @Test
    void withNoEvidenceOfACloudNothingIsDialledUntilTheProviderIdComes() {
        node.register();
        RunningAgent agent = start(
                launch().env(Clouds.DMI_VARIABLE, Scratch.directory("no-dmi").toString()));
        awaitProblem(agent, "set cloud to aws, azure, gce or none");
        assertThat(aws.calls()).isEmpty();

        admin().send("PATCH", node.path(), "{\"spec\": {\"providerID\": \"" + aws.providerId() + "\"}}")
                .check();

        agent.await("the node is labelled", () -> node.hasRole("worker"));
        assertWrites(2);
    }

    @Test
    void rulesOnTheNodeAloneNeverCallTheCloud() {
        node.register("", Map.of("pool", "ci"), GATE);

        launch().rules("version: 1\nrules: [{name: pool, roles: [$(nodeLabels.pool), $(nodeName)]}]")
                .run("run", "--once")
                .check();

        assertThat(node.labels()).containsKeys(ROLE + "ci", ROLE + node.name());
        assertThat(aws.calls()).isEmpty();
    }

    @Test
    void theGateTimesOutWhileARuleIsUndecided() {
        aws.fail(_ -> true, FakeServer.ALWAYS, Reply.html(500));
        node.register();

        RunningAgent agent = start(launch().rules("version: 1\ngate: {timeout: 5s}\n" + ROLE_RULE));
        agent.await("the gate is lifted", () -> !node.isGated());

        assertThat(Instant.now())
                .isAfter(Instant.parse(
                                node.get().at("/metadata/creationTimestamp").asString())
                        .plusSeconds(5));
        assertThat(node.problems()).hasSize(1);
    }

    @Test
    void aTakenPortDoesNotStopLabellingAndIsUsedOnceFree() throws IOException {
        node.register();
        RunningAgent agent;
        try (ServerSocket taken = new ServerSocket(Ports.free(), 0, InetAddress.getLoopbackAddress())) {
            agent = own(launch().start(taken.getLocalPort()));
            agent.await(
                    "the node is labelled",
                    () -> node.hasRole("worker") && agent.log().contains("cannot listen on port"));
        }

        assertThat(agent.awaitReady().probe("/healthz").status()).isEqualTo(200);
    }

    @Quick
    @Test
    void aCopyOfTheBuildRunsFromAnotherDirectory() {
        Path copy = Scratch.directory("a copy").resolve("rolecall");
        Shell.output("cp", "-r", Project.distribution().toString(), copy.toString());
        node.register();

        Shell.Result run = launch().from(copy).run("run", "--once");
        Shell.Result check = launch().from(copy).run("check");
        Scratch.delete(copy);

        assertThat(node.hasRole("worker")).isTrue();
        assertThat(run.out()).isEmpty();
        assertThat(run.err().lines()).allMatch(line -> line.contains(" INFO "));
        assertThat(check.check()).isEqualTo("built-in rolecall.yaml: ok, 1 rule, 0 warnings\n");
        assertThat(check.err()).isEmpty();
    }

    @Test
    void aNodeThatRegistersAgainAndAgainIsNoFight() {
        RunningAgent agent = start(launch());

        for (int round = 0; round < 14; round++) {
            node.register();
            agent.await("the Node is labelled", () -> node.hasRole("worker") && !node.isGated());
            admin().delete(node.path());
        }

        assertThat(agent.log()).doesNotContain("keeps undoing");
        assertWrites(14);
    }
}
