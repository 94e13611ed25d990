package io.rolecall.kube.lease;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaderReportTest {
    private static Map<String, Problem> problems(int count, IntFunction<String> message) {
        return IntStream.range(0, count)
                .boxed()
                .collect(toMap(i -> "node-" + i, i -> new Problem(Subject.Part.ADMISSION, message.apply(i))));
    }

    private static LeaderReport stored(LeaderReport report) {
        return LeaderReport.decode(report.encode());
    }

    @Test
    void fiveThousandRefusalsTakeFortyKilobytesAndNameNoOtherNode() {
        LeaderReport report = LeaderReport.of(List.of(), problems(5000, i -> "nodes \"node-" + i + "\" is forbidden"));
        LeaderReport read = stored(report);

        assertThat(report.encode()).hasSizeLessThan(41_000);
        assertThat(IntStream.range(0, 10_000))
                .allSatisfy(i -> assertThat(read.problemsOf("node-" + i))
                        .isEqualTo(
                                i < 5000
                                        ? List.of(new Problem(Subject.Part.ADMISSION, "nodes ... is forbidden"))
                                        : List.of()));
    }

    @ParameterizedTest
    @ValueSource(ints = {10_000, 50_000})
    void howeverManyProblemsThereAreTheReportFitsAndLeavesNoNodeOut(int count) {
        LeaderReport report = LeaderReport.of(List.of(), problems(count, i -> i + "x".repeat(700)));
        LeaderReport read = stored(report);

        assertThat(report.encode()).hasSizeLessThan(100_000);
        assertThat(IntStream.range(0, count))
                .allMatch(i -> !read.problemsOf("node-" + i).isEmpty());
    }

    @Test
    void aLeaderWithNoReportIsNotTakenToHaveCheckedAnyNode() {
        assertThat(LeaderReport.decode("")).isEqualTo(LeaderReport.STARTING);
        assertThat(stored(LeaderReport.STARTING).isProvisional()).isTrue();
    }

    @Test
    void aLongBacklogIsReportedOnceAndHidesNoNodesOwnProblem() {
        Problem refused = new Problem(Subject.Part.ADMISSION, "not here");
        Map<String, Problem> problems = new HashMap<>(Map.of("refused", refused));
        IntStream.range(0, 5000).forEach(i -> problems.put("node-" + i, LeaderReport.PENDING));

        LeaderReport report = LeaderReport.of(List.of(), problems);

        assertThat(report.encode()).hasSizeLessThan(500);
        assertThat(report.isProvisional()).isTrue();
        assertThat(report.problemsOf("refused")).containsExactly(LeaderReport.PENDING, refused);
    }
}
