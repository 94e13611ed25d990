package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Await;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on the way to the real apiserver, put in by a proxy. */
class ApiserverFaultsIT extends Scene {
    private static final String TAINT = ROLE + "worker=true:NoSchedule";
    private static final String RULES =
            QUICK + ROLE_RULE + "  - {name: taint, when: {roles: worker}, taints: \"" + TAINT + "\"}\n";

    private ApiProxy proxy;

    private Launch throughProxy() {
        proxy = own(new ApiProxy(admin().access()));
        return Launch.on(aws)
                .inPod(node.name(), release.agentOn(node.name()).through(proxy))
                .rules(RULES);
    }

    @Test
    void itStartsBeforeTheApiserverAndItsNodeAndSurvivesAKillInMidPatch() {
        ControlPlane cluster = useOwnCluster();
        Launch launch = throughProxy();
        cluster.killApiserver();
        RunningAgent agent = start(launch);
        agent.await("it has backed off to its cap", () -> agent.metric("rolecall_apiserver_errors_total") >= 6);
        assertThat(agent.probe("/healthz").status()).isEqualTo(200);
        assertThat(agent.probe("/readyz"))
                .matches(probe -> probe.status() == 503 && probe.body().contains("failed"));

        cluster.startApiserver();
        node.register();
        Await.until("the node is labelled", Duration.ofSeconds(15), () -> node.hasRole("worker"), agent::log);
        assertThat(agent.log())
                .as("one line for all the failures of one kind")
                .containsOnlyOnce("will keep trying: the request to");

        CountDownLatch killed = new CountDownLatch(1);
        proxy.inject(ApiProxy::isWrite, 1, right -> {
            Thread.startVirtualThread(() -> {
                cluster.killApiserver();
                killed.countDown();
            });
            return right.get();
        });
        aws.tags().put("node-role", "gpu");
        agent.await("the apiserver is killed", () -> killed.getCount() == 0);
        cluster.startApiserver();

        agent.await("the new role is set", () -> node.hasRole("gpu"));
        assertThat(node.hasRole("worker")).isFalse();
        assertThat(node.taints()).containsExactly(NOT_READY);
    }

    @Test
    void itStaysHealthyWhileTheApiserverIsAwayForMinutes() {
        ControlPlane cluster = useOwnCluster();
        node.register();
        RunningAgent agent = start(launch().rules(RULES)).awaitReady();
        cluster.killApiserver();
        aws.tags().put("node-role", "gpu");

        Instant end = Instant.now().plus(Duration.ofMinutes(3));
        Await.until(
                "three minutes of health have passed",
                Duration.ofMinutes(4),
                () -> {
                    assertThat(agent.probe("/healthz").status()).isEqualTo(200);
                    return Instant.now().isAfter(end);
                },
                agent::log);
        cluster.startApiserver();

        Await.until("the new role is set", Duration.ofSeconds(15), () -> node.hasRole("gpu"), agent::log);
        assertThat(agent.metric("rolecall_apiserver_errors_total")).isBetween(40.0, 120.0);
    }

    @Test
    void retryAfterIsHonoured() {
        node.register();
        Launch launch = throughProxy();
        proxy.fail(ApiProxy::isWrite, 1, ApiProxy.status(429, "slow down").withHeader("Retry-After", "3"));

        start(launch).awaitReady();

        List<Call> patches = proxy.calls(ApiProxy::isWrite);
        assertThat(Duration.between(patches.get(0).at(), patches.get(1).at()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 410, 500, 503})
    void errorPagesForEveryKindOfRequestAreRetried(int status) {
        node.register();
        Launch launch = throughProxy();
        proxy.fail(ApiProxy::isWrite, 2, Reply.html(status));
        proxy.fail(ApiProxy::isWatch, 2, Reply.html(status));
        proxy.fail(call -> call.method().equals("GET"), 2, Reply.html(status));
        RunningAgent agent = start(launch).awaitReady();

        node.label(ROLE + "worker", null);

        agent.await("the label is back", () -> node.hasRole("worker"));
        assertWrites(2);
    }

    @Test
    void aWatchThatEndsInGoneIsFollowedByAList() {
        node.register();
        Launch launch = throughProxy();
        proxy.fail(
                ApiProxy::isWatch,
                3,
                Reply.of(
                        200,
                        "application/json",
                        "{\"type\":\"ERROR\",\"object\":{\"code\":410,\"message\":\"too old resource version\"}}\n"));
        RunningAgent agent = start(launch).awaitReady();

        node.label(ROLE + "worker", null);

        agent.await("the label is back", () -> node.hasRole("worker"));
        assertThat(agent.metric("rolecall_apiserver_errors_total")).isZero();
    }

    @Test
    void aWriteWhoseReplyIsLostIsNotMadeAgain() {
        node.register();
        Launch launch = throughProxy();
        proxy.inject(ApiProxy::isWrite, 1, right -> {
            Objects.requireNonNull(right.get());
            return Reply.drop();
        });

        start(launch).awaitReady();

        assertThat(node.hasRole("worker")).isTrue();
        assertWrites(1);
    }

    @Test
    void aWatchThatGoesSilentIsGivenUp() {
        node.register();
        RunningAgent agent = start(throughProxy().flags("--resync", "3s")).awaitReady();
        int watches = proxy.calls(ApiProxy::isWatch).size();
        agent.await("a new watch is open", () -> proxy.calls(ApiProxy::isWatch).size() > watches);

        proxy.silenceWatches();
        node.label(ROLE + "worker", null);

        agent.await("the label is back", () -> node.hasRole("worker"));
        assertThat(agent.log()).contains("no answer in time");
    }

    @Test
    void othersTaintsAreNeitherLostNorBroughtBack() {
        node.register("", Map.of(), "a:NoSchedule", "b:NoSchedule", GATE);
        Launch launch = throughProxy();
        List<Runnable> races = List.of(
                () -> node.removeTaint("a:NoSchedule"),
                () -> node.removeTaint(NOT_READY),
                () -> node.addTaint("late:NoExecute"));
        races.forEach(race -> proxy.inject(ApiProxy::isWrite, 1, right -> {
            race.run();
            return right.get();
        }));

        start(launch).awaitReady();

        assertThat(node.taints()).containsExactly("b:NoSchedule", "late:NoExecute", TAINT);
        assertWrites(4);
        // After the first conflict it sends a JSON patch, whose failed test the apiserver answers with 422.
        assertThat(writes()).extracting(AuditLog.Request::status).containsExactly(409, 422, 422, 200);
    }

    @Test
    void aWriterThatRacesOnTaintsLosesNothing() {
        node.register();
        RunningAgent agent = start(launch().rules(QUICK + "rules: [{name: taint, taints: \"" + ROLE
                        + "ours=$(tags.node-role):NoSchedule\"}]"))
                .awaitReady();
        List<String> theirs = new ArrayList<>();

        for (int round = 0; round < 4; round++) {
            String ours = ROLE + "ours=v" + round + ":NoSchedule";
            aws.tags().put("node-role", "v" + round);
            agent.await("the agent's taint changes", () -> {
                theirs.add(unique("theirs") + ":NoSchedule");
                node.addTaint(theirs.getLast());
                if (theirs.size() > 5) {
                    node.removeTaint(theirs.removeFirst());
                }
                return node.taints().contains(ours);
            });
        }

        assertThat(node.taints())
                .filteredOn(taint -> taint.startsWith("theirs"))
                .isEqualTo(theirs);
    }

    @Test
    void aRotatedTokenIsUsedOnceTheOldOneIsRefused() {
        node.register();
        proxy = own(new ApiProxy(admin().access()));
        Access access = release.agentOn(node.name()).through(proxy);
        RunningAgent agent =
                start(Launch.on(aws).inPod(node.name(), access).rules(RULES)).awaitReady();

        Scratch.write(access.tokenFile(), "expired");
        node.label(ROLE + "worker", null);
        agent.await("the apiserver refuses the token", () -> agent.log().contains("answered 401"));
        String rotated = release.boundToken(node.name());
        Scratch.write(access.tokenFile(), rotated);

        agent.await("the label is back", () -> node.hasRole("worker"));
        assertThat(proxy.calls(ApiProxy::isWrite).getLast().header("authorization"))
                .isEqualTo("Bearer " + rotated);
    }

    @NativeOnly
    @Test
    void runningOutOfMemoryEndsTheProcessAndTheNextOneCarriesOn() {
        node.register();
        Launch launch = throughProxy();
        proxy.fail(_ -> true, 1, Reply.of(200, "application/json", "{\"items\":[" + "{},".repeat(2_000_000) + "{}]}"));

        Shell.Result died = launch.run("run", "--once");

        assertThat(died.exit()).isEqualTo(3);
        assertThat(died.out() + died.err()).contains("OutOfMemoryError");
        launch.run("run", "--once").check();
        assertThat(node.hasRole("worker")).isTrue();
    }

    @Test
    void aPolicyCheckThatFailsBacksOffAndCausesNoOtherRequest() {
        node.register();
        Launch launch = throughProxy();
        Predicate<Call> check = call -> !call.parameter("dryRun").isEmpty();
        proxy.fail(check, FakeServer.ALWAYS, ApiProxy.status(500, "failed calling webhook"));
        RunningAgent agent = start(launch);

        agent.await("the fourth check", () -> proxy.calls(check).size() >= 4);

        List<Call> checks = proxy.calls(check);
        assertThat(Duration.between(checks.get(2).at(), checks.get(3).at())).isGreaterThan(Duration.ofSeconds(5));
        assertThat(proxy.calls(check.negate()))
                .as("a list, a watch, the patch and its Event")
                .hasSize(4);
    }

    @Test
    void aWatchAsksForBookmarksAndOneThatIsCutIsNoError() {
        node.register();
        Launch launch = throughProxy();
        proxy.fail(ApiProxy::isWatch, 2, Reply.truncated());

        RunningAgent agent = start(launch).awaitReady();
        agent.await(
                "a third watch is open", () -> proxy.calls(ApiProxy::isWatch).size() >= 3);

        assertThat(proxy.calls(ApiProxy::isWatch))
                .allMatch(call -> call.parameter("allowWatchBookmarks").equals("true"));
        assertThat(agent.metric("rolecall_apiserver_errors_total")).isZero();
        assertThat(agent.log()).doesNotContain("cannot watch");
    }

    @Test
    void aNodeThatAlwaysConflictsIsReported() {
        node.register();
        Launch launch = throughProxy();
        proxy.inject(ApiProxy::isWrite, FakeServer.ALWAYS, right -> {
            node.annotate("rolecall.io/approved", unique("write"));
            return right.get();
        });

        RunningAgent agent = start(launch);

        awaitWarning(agent, "changes each time between being read and being written");
        assertThat(agent.probe("/readyz").body()).contains("cannot be patched");
        proxy.heal();
        assertThat(agent.awaitReady().metric("rolecall_problems")).isZero();
    }
}
