package io.rolecall.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class AgeTrackerTest {
    private Instant now = Instant.EPOCH;
    private Duration wallError = Duration.ofHours(1);
    private final AgeTracker age = new AgeTracker(new Clocks(() -> now.plus(wallError), () -> now));

    @Test
    void aWallClockThatWasAheadLeavesNoTraceAndOneThatIsBehindStopsNothing() {
        assertThat(age.since(Instant.EPOCH)).hasHours(1);

        now = now.plusSeconds(10);
        wallError = Duration.ZERO;
        assertThat(age.since(Instant.EPOCH)).hasSeconds(10);

        now = now.plusSeconds(10);
        wallError = Duration.ofHours(-1);
        assertThat(age.since(Instant.EPOCH)).hasSeconds(20);
    }
}
