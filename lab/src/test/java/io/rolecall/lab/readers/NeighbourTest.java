package io.rolecall.lab.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.lab.bench.Simulation;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NeighbourTest {

    static Stream<Simulation.Api> apis() {
        return Stream.of(Simulation.Api.EC2, Simulation.Api.RESOURCE_MANAGER);
    }

    @ParameterizedTest
    @MethodSource("apis")
    void fiveThousandNodesAtRestUseUnderAFifthOfTheLimit(Simulation.Api api) {
        assertThat(Simulation.atRest(api, 5000, CloudSettings.DEFAULT.apiRefresh())
                        .peakMinute())
                .isBetween(1.0, 0.2 * api.perSecond());
    }

    @ParameterizedTest
    @MethodSource("apis")
    void aThousandNodesLaunchedAtOnceHaveTheirTagsInThreeMinutes(Simulation.Api api) {
        Duration fastestPossible = Duration.ofSeconds((long) ((1000 - api.burst()) / api.perSecond()));

        assertThat(Simulation.launch(api, 1000)).isBetween(fastestPossible, Duration.ofMinutes(3));
    }

    @ParameterizedTest
    @MethodSource("apis")
    void aThousandGatedNodesHaveTheirTagsThreeMinutesAfterARefusalEnds(Simulation.Api api) {
        assertThat(Simulation.afterRefusal(api, 1000, Duration.ofHours(1)))
                .isBetween(Duration.ofSeconds(30), Duration.ofMinutes(3));
    }
}
