package io.rolecall.cluster;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodVersionsTest {
    private final MadeUpCluster cluster = new MadeUpCluster();
    private final Installation agents = cluster.agents("rolecall");

    private PodVersions versions() {
        return cluster.survey().readings().pods().versions(agents);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            registry.example.com:5000/rolecall:0.2.0, 0.2.0
            rolecall:v0.1.0-jvm,                      0.1.0
            rolecall:0.2.0@sha256:ab,                 0.2.0
            rolecall@sha256:ab,
            10.0.0.1:5000/rolecall,
            rolecall:latest,
            """)
    void aTagMayNameAVersion(String reference, String version) {
        assertThat(new PodImage(reference, "").versionInTag()).isEqualTo(Optional.ofNullable(version));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12:00 INFO Rolecall 0.3.1 is starting on Node a with 1 rule                    | 0.3.1
            {"level":"INFO","message":"Rolecall 0.2.0 is starting the controller with 1"} | 0.2.0
            12:00 INFO starting on Node a with 1 rule(s)                                   | 0.1.0
            12:00 INFO add label a=b                                                       |
            """)
    void theFirstLineOfALogGivesTheVersion(String log, String version) {
        assertThat(PodVersions.inLog(log)).isEqualTo(Optional.ofNullable(version));
    }

    @Test
    void oneBuildUnderTheChartsTagCostsNoRequest() {
        cluster.podOfImage(agents, "a", "rolecall:0.2.0", "new");
        cluster.podOfImage(agents, "b", "rolecall:0.2.0", "new");

        assertThat(versions().worthReading()).isEmpty();
        assertThat(versions().allMatchTheChart()).isTrue();
    }

    @Test
    void aCachedBuildUnderTheSameTagIsFoundFromOneLogOfEachBuild() {
        cluster.podOfImage(agents, "a", "rolecall:0.2.0", "new");
        cluster.podOfImage(agents, "b", "rolecall:0.2.0", "cached");
        cluster.podOfImage(agents, "c", "rolecall:0.2.0", "cached");
        assertThat(versions().worthReading()).map(RolecallPod::node).containsExactly("a", "b");
        assertThat(versions().allMatchTheChart()).isFalse();
        assertThat(cluster.survey().caveats()).singleElement().asString().contains("several builds");

        cluster.loggedVersions.put("new", "0.2.0");
        cluster.loggedVersions.put("cached", "0.1.0");

        assertThat(versions().othersByNode()).containsExactly(entry("b", "0.1.0"), entry("c", "0.1.0"));
        assertThat(versions().doubt()).isEmpty();
    }

    @Test
    void theLogOverrulesATagThatOnlyLooksLikeAVersion() {
        cluster.podOfImage(agents, "a", "rolecall:2027.1.1", "new");
        cluster.loggedVersions.put("new", "0.2.0");

        assertThat(versions().allMatchTheChart()).isTrue();
    }
}
