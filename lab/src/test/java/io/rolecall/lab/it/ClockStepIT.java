package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.providers.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.daemon.Daemon;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.kube.kubeconfig.ClusterConfig;
import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** An agent in the test's own process, where its wall clock can be made to step. */
class ClockStepIT extends Scene {

    @Test
    void aWallClockThatStepsBackStopsNeitherCloudReadsNorTheGatesTimeout() {
        node.register();
        Map<String, String> variables = Sandbox.environment(aws);
        variables.putAll(release.agentOn(node.name()).podEnvironment());
        Environment pod = Environment.of(variables);
        RulesFile file = RulesFile.parse(
                "rules",
                (QUICK + "gate: {timeout: 6s}\n" + ROLE_RULE
                                + "  - {name: open, required: true, roles: $(tags.absent)}")
                        .getBytes(UTF_8));
        AtomicReference<Duration> step = new AtomicReference<>(Duration.ZERO);
        Clouds clouds = own(new Clouds(
                file.cloud(),
                pod,
                new Clocks(
                        () -> Instant.now().minus(step.get()), Clocks.system().steady())));
        Daemon agent = own(new Daemon(
                new DaemonOptions(
                        new Mode.Agent(node.name()),
                        false,
                        false,
                        Optional.empty(),
                        Duration.ofMinutes(5),
                        Duration.ofMinutes(2),
                        false),
                file.rules(),
                clouds,
                own(ClusterConfig.find(Optional.empty(), Optional.empty(), pod).orElseThrow())));
        own(
                Thread.ofPlatform().uncaughtExceptionHandler((_, _) -> {}).start(() -> Unchecked.run(agent::run))
                        ::interrupt);
        Await.until("the node is labelled", () -> node.hasRole("worker"));

        step.set(Duration.ofHours(1));
        aws.tags().put("node-role", "gpu");

        Await.until("the new tag is read and the gate times out", () -> node.hasRole("gpu") && !node.isGated());
        assertThat(node.problems()).hasSize(1);
    }
}
