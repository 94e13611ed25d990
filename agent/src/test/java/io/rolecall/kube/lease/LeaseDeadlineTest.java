package io.rolecall.kube.lease;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LeaseDeadlineTest {
    private Instant now = Instant.EPOCH;
    private final LeaseDeadline deadline = new LeaseDeadline(() -> now, Duration.ofSeconds(8), () -> {});

    @Test
    void itCountsFromWhenTheRenewalWasSentAndALateReplyDoesNotReviveIt() {
        assertThat(deadline.isRunning()).isFalse();
        now = now.plusSeconds(7);
        deadline.renewed(Instant.EPOCH);
        assertThat(deadline.isRunning()).isTrue();

        now = now.plusSeconds(1);
        deadline.renewed(now.minusSeconds(1));

        assertThat(deadline.isRunning()).isFalse();
    }
}
