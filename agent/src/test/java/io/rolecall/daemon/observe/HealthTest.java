package io.rolecall.daemon.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.RulesFile;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HealthTest {
    private Instant now = Instant.EPOCH;
    private final Health health = new Health(
            Duration.ofMinutes(2), new Metrics(false, RulesFile.builtIn().rules()), new Clocks(() -> now, () -> now));

    private void throwFor(Duration duration) {
        for (Instant end = now.plus(duration); now.isBefore(end); now = now.plusSeconds(5)) {
            health.progress();
            health.stepThrew("cloud");
        }
    }

    @Test
    void aLoopThatThrowsOnEveryPassFailsHealthzUntilOneCompletes() {
        throwFor(Duration.ofSeconds(110));
        assertThat(health.stuck()).isEmpty();

        throwFor(Duration.ofSeconds(30));
        assertThat(health.stuck()).get().asString().contains("every pass of the cloud loop has failed");

        health.stepCompleted("cloud");
        assertThat(health.stuck()).isEmpty();
    }

    @Test
    void aLongStepAfterAFailedOneIsNoFailure() {
        throwFor(Duration.ofMinutes(3));
        health.resting();
        now = now.plus(Duration.ofMinutes(1));

        assertThat(health.stuck()).isEmpty();
    }
}
