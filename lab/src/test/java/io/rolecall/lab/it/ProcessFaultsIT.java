package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.NodeState;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.lab.Await;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Reply;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Faults of the agent's own process, and of its probes' clients. */
class ProcessFaultsIT extends Scene {

    @Test
    void killsAtRandomMomentsNeverLeaveTheNodeHalfDone() {
        Random random = new Random(20260101);
        node.register("", Map.of("theirs", "x"), GATE, "theirs:NoSchedule");
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        Launch launch = Launch.on(aws)
                .inPod(node.name(), release.agentOn(node.name()).through(proxy))
                .rules(QUICK + "rules: [{name: both, roles: $(tags.node-role), taints: \"" + ROLE
                        + "$(tags.node-role):NoSchedule\"}]");

        for (int round = 0; round < 8; round++) {
            aws.tags().put("node-role", "role" + round);
            // The moment is the one at which a randomly chosen request arrives, up to the patch and just after it.
            AtomicInteger requestsLeft = new AtomicInteger(random.nextInt(1, 4));
            boolean letItLand = random.nextBoolean();
            RunningAgent agent = start(launch);
            proxy.inject(_ -> requestsLeft.decrementAndGet() == 0, 1, right -> {
                Reply reply = letItLand ? right.get() : Reply.drop();
                agent.close();
                return reply;
            });
            Await.until("the agent is killed", () -> !agent.child().process().isAlive(), agent::log);
            proxy.heal();

            NodeState state = new NodeDocument(node.get()).state();
            assertThat(state.values().keySet())
                    .filteredOn(key -> key.name().startsWith(ROLE))
                    .containsExactlyElementsOf(state.ledger().entries().keySet())
                    .hasSize(state.taints(LabNode.GATE).isEmpty() ? 2 : 0);
        }
        launch.run("run", "--once").check();

        assertThat(node.labels()).containsOnlyKeys("kubernetes.io/hostname", "theirs", ROLE + "role7");
        assertThat(node.taints()).containsExactly("theirs:NoSchedule", NOT_READY, ROLE + "role7:NoSchedule");
    }

    @Test
    void aLoopThatIsStuckOnItsLogFailsHealthzUntilItMovesAgain() throws IOException {
        node.register();
        int port = Ports.free();
        String roles = IntStream.range(0, 600).mapToObj(i -> "role" + i).collect(joining(","));
        // Nothing reads this process's standard error, so the pipe fills and the next line blocks.
        Process process = launch().rules(
                        "version: 1\nrules: [{name: " + "long".repeat(20) + ", roles: \"" + roles + "\"}]")
                .command("run", "--listen", "127.0.0.1:" + port, "--stuck-after", "2s")
                .start();
        own(process::destroyForcibly);

        Await.until(
                "the write has landed and /healthz fails",
                () -> node.hasRole("role1")
                        && RunningAgent.probe(port, "/healthz").status() == 503);
        assertThat(RunningAgent.probe(port, "/healthz").body()).contains("no progress");
        Thread.ofVirtual()
                .uncaughtExceptionHandler((_, _) -> {})
                .start(() -> Unchecked.run(() -> process.getErrorStream().transferTo(OutputStream.nullOutputStream())));

        Await.until(
                "/healthz passes", () -> RunningAgent.probe(port, "/healthz").status() == 200);
    }

    @Test
    void slowAndIdleClientsNeitherBlockTheProbesNorStay() throws IOException {
        node.register();
        RunningAgent agent = start(launch()).awaitReady();
        List<Socket> clients = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            Socket client = own(new Socket(InetAddress.getLoopbackAddress(), agent.port()));
            client.setSoTimeout(60_000);
            client.getOutputStream().write((i % 2 == 0 ? "" : "GET /healthz HTTP/1.1\r\nHost: a").getBytes(UTF_8));
            clients.add(client);
        }

        assertThat(agent.probe("/healthz").status()).isEqualTo(200);
        assertThat(agent.metric("rolecall_ready")).isOne();
        assertThat(agent.probe("/other").status()).isEqualTo(404);
        for (Socket client : clients) {
            assertThat(hangsUp(client)).isTrue();
        }
    }

    @Test
    void hostileRulesFilesAreRefusedWithinASmallHeap() {
        String bomb = IntStream.range(1, 30)
                .mapToObj(i -> "a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n")
                .collect(joining("", "a0: &a0 x\n", ""));
        List<Path> files = new ArrayList<>(List.of(Path.of("/dev/zero")));
        Stream.of(
                        bomb,
                        "[".repeat(1_000_000),
                        "- ".repeat(500_000),
                        "[" + "a,".repeat(500_000) + "]",
                        "{" + "a: a,".repeat(200_000) + "}")
                .forEach(text -> files.add(Scratch.file("rules.yaml", text)));

        assertThat(files).allSatisfy(file -> {
            Shell.Result result = Launch.withoutCloud().heap(48).rules(file).run("check");
            assertThat(result.exit()).isEqualTo(2);
            assertThat(result.err())
                    .containsAnyOf("limit", "nested", "stopping after")
                    .doesNotContain("\tat ");
        });
    }

    @Test
    void clientsThatResetTheirConnectionsDoNotUseUpTheProbeServer() throws IOException {
        node.register();
        RunningAgent agent = start(launch()).awaitReady();

        for (int i = 0; i < 1500; i++) {
            try (Socket client = new Socket(InetAddress.getLoopbackAddress(), agent.port())) {
                client.setSoLinger(true, 0);
                client.getOutputStream().write("GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(UTF_8));
            }
            // A probe between the resets also keeps them from outrunning the server.
            if (i % 25 == 0) {
                try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), agent.port())) {
                    probe.getOutputStream().write("GET /healthz HTTP/1.0\r\n\r\n".getBytes(UTF_8));
                    assertThat(new String(probe.getInputStream().readAllBytes(), UTF_8))
                            .as("after %d resets", i)
                            .contains("200 OK");
                }
            }
        }
    }

    @Test
    void sigtermClosesTheContextAndExitsWithZeroEvenInAHungApiserverCall() {
        node.register();
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(ApiProxy::isWrite, 1, Reply.hang());
        RunningAgent agent = start(
                Launch.on(aws).inPod(node.name(), release.agentOn(node.name()).through(proxy)));
        agent.await("the patch hangs", () -> !proxy.calls(ApiProxy::isWrite).isEmpty());

        Shell.Result stopped = agent.child().terminate();

        assertThat(stopped.exit()).isZero();
        assertThat(stopped.err())
                .endsWith("INFO stopping; the Node keeps its labels and taints\n")
                .doesNotContain("WARN");
    }

    /** A connection that is closed before its bytes have been read ends with a reset. */
    private static boolean hangsUp(Socket client) throws IOException {
        try {
            return client.getInputStream().read() == -1;
        } catch (SocketException reset) {
            return true;
        }
    }
}
