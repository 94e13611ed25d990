package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.kubeconfig.ClusterConfig;
import io.rolecall.kube.lease.LeaderElection;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.lab.Await;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Two replicas of the controller, and the Lease between them. */
class LeadershipIT extends ControllerScene {
    private JsonNode lease() {
        return admin().send("GET", leasePath(), "").body().path("spec");
    }

    private String leasePath() {
        return "/apis/coordination.k8s.io/v1/namespaces/" + installed().namespace() + "/leases/rolecall";
    }

    private RunningAgent leader(Launch launch) {
        RunningAgent leader = run(launch);
        leader.await("it leads", () -> leader.metric(LEADER) == 1);
        return leader;
    }

    /** The times themselves are measured by the benchmark. Here the Lease shows whether the standby had to wait it out. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStandbyIsReadyDoesNothingAndTakesOver(boolean killed) {
        RunningAgent first = leader(controller(GPU_RULES));
        RunningAgent standby = run(controller(GPU_RULES));
        standby.await("it stands by", () -> standby.log().contains("standing by"));
        awaitRight(first, machine("gpu", GATE), "gpu");
        assertThat(standby.metric(LEADER) + standby.metric(CLOUD_READS)).isZero();
        String holder = Json.text(lease(), "holderIdentity");

        if (killed) {
            first.close();
        } else {
            assertThat(first.child().terminate().exit()).isZero();
        }

        assertThat(Json.text(lease(), "holderIdentity").equals(holder))
                .as("it still holds the Lease")
                .isEqualTo(killed);
        awaitRight(standby, machine("worker", GATE), "worker");
        assertThat(standby.metric(LEADER)).isEqualTo(1);
    }

    @Test
    void aLeaderWhoseClockIsFarBehindIsNotDeposedWhileItRenews() {
        admin().create(
                        leasePath().replace("/leases/rolecall", "/leases"),
                        "{\"metadata\": {\"name\": \"rolecall\"}, \"spec\": {\"holderIdentity\": \"slow\", \"leaseDurationSeconds\": 60, \"renewTime\": \"2001-01-01T00:00:00.000000Z\"}}");
        ApiProxy proxy = own(new ApiProxy(admin().access()));

        RunningAgent standby = run(controller(GPU_RULES, installed().unbound().through(proxy)));

        standby.await(
                "it has looked three times",
                () -> proxy.calls(call -> call.path().endsWith("/leases/rolecall"))
                                .size()
                        >= 3);
        assertThat(Json.text(lease(), "holderIdentity")).isEqualTo("slow");
    }

    @Test
    void twoInstallationsInOneNamespaceBothLeadAndStatusFindsEach() {
        String other = "Other_" + fleet;
        admin().kubectl(
                        "-n",
                        installed().namespace(),
                        "create",
                        "role",
                        "leases",
                        "--verb=get,patch",
                        "--resource=leases")
                .check();
        admin().kubectl(
                        "-n",
                        installed().namespace(),
                        "create",
                        "rolebinding",
                        "leases",
                        "--role=leases",
                        "--group=system:serviceaccounts")
                .check();
        leader(controller(GPU_RULES));

        RunningAgent second = run(controller(GPU_RULES).flags("--instance", other));
        second.await(
                "it leads or stands by",
                () -> second.metric(LEADER) == 1 || second.log().contains("standing by"));

        assertThat(second.metric(LEADER)).isEqualTo(1);
        awaitRight(second, machine("gpu", GATE), "gpu");
        assertThat(json(laptop().run("status", selector, "--instance", other, "-o", "json"))
                        .findValuesAsString("mode"))
                .containsExactly("controller");
    }

    @Test
    void aLeaderThatCannotRenewStandsDownAndLeadsAgainLater() {
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        RunningAgent controller =
                leader(controller(GPU_RULES, installed().unbound().through(proxy)));

        proxy.fail(call -> call.path().contains("/leases"), FakeServer.ALWAYS, Reply.html(503));
        controller.await("it stands down", () -> controller.metric(LEADER) == 0);
        LabNode waiting = machine("gpu", GATE);
        assertThat(controller.probe("/healthz").status()).isEqualTo(200);
        assertThat(controller.log()).contains("cannot reach the Lease");

        proxy.heal();
        awaitRight(controller, waiting, "gpu");
    }

    @Test
    void twoLeadersAtOnceMakeEachWriteOnceAndLoseNobodysTaint() {
        List<RunningAgent> leaders = Stream.generate(
                        () -> leader(controller(QUICK_GPU_RULES).flags("--no-leader-election")))
                .limit(2)
                .toList();

        List<LabNode> nodes =
                Stream.generate(() -> machine("gpu", GATE)).limit(20).toList();
        nodes.forEach(each -> each.addTaint("other:NoSchedule"));
        nodes.forEach(each -> awaitRight(leaders.getFirst(), each, "gpu"));
        leaders.forEach(each -> awaitMore(each, CLOUD_READS, 2));

        assertThat(nodes).allSatisfy(each -> {
            assertThat(each.taints()).containsExactlyInAnyOrder(GPU_TAINT, "other:NoSchedule");
            assertThat(storedWrites(each)).isEqualTo(1);
        });
    }

    @Test
    void aFailureWhileATermStartsReachesTheCallerAndGivesUpTheLease() {
        LeaderElection.Observer failing = new LeaderElection.Observer() {
            @Override
            public void startedLeading() {
                throw new IllegalStateException("cannot start");
            }

            @Override
            public void stoppedLeading() {}

            @Override
            public void leaderIs(String identity) {}

            @Override
            public LeaderReport report() {
                return LeaderReport.EMPTY;
            }

            @Override
            public void reached() {}

            @Override
            public void failed(ApiException failure) {}
        };
        ApiServer api = own(ClusterConfig.find(
                        Optional.of(installed().unbound().kubeconfig()), Optional.empty(), Environment.of(Map.of()))
                .orElseThrow());
        LeaderElection election =
                new LeaderElection(api, installed().namespace(), "rolecall", "me", Clocks.system(), failing);

        assertThatThrownBy(election::standForOneTerm).hasMessage("cannot start");

        Await.until(
                "the Lease is given up",
                () -> Json.text(lease(), "holderIdentity").isEmpty());
    }
}
