package io.rolecall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} and {@code controller} make of the controller's settings. */
class ControllerFlagsTest extends InProcessCli {
    private static final String ON_LABELS =
            "version: 1\nrefresh: {api: 2m}\nrules: [{name: pool, roles: [$(nodeLabels.pool)]}]\n";

    @ParameterizedTest
    @CsvSource({"team.example.com/*, true", "node-restriction.kubernetes.io/*, false"})
    void aForEachOfLabelsIsWarnedOfUnlessNoKubeletCanSetThem(String glob, boolean isWarned) throws IOException {
        String rules =
                "version: 1\nrules: [{name: each, forEach: {nodeLabels: '" + glob + "'}, roles: $(label.value)}]";

        assertThat(run("check", "--controller", "--config", file(rules))
                        .err()
                        .contains("which a kubelet can set for itself"))
                .isEqualTo(isWarned);
    }

    @Test
    void aRuleOnAKubeletsLabelsIsWarnedOfOnlyForTheControllerAndAShortRefreshOnlyForTheAgent() throws IOException {
        assertThat(run("check", "--config", file(ON_LABELS)).err())
                .contains("refresh.api")
                .doesNotContain("kubelet");
        assertThat(List.of(
                        run("check", "--controller", "--config", file(ON_LABELS)),
                        run("check", "--config", file(ON_LABELS + "verify: {}")),
                        run("check", "--values", file("mode: controller\nconfig:\n" + ON_LABELS.indent(2)))))
                .allSatisfy(result -> assertThat(result.err())
                        .contains("which a kubelet can set for itself")
                        .doesNotContain("refresh.api"));
        assertThat(run(
                                "check",
                                "--controller",
                                "--config",
                                file("safety: {}\n"
                                        + ON_LABELS.replace(
                                                "nodeLabels.pool", "nodeLabels.node-restriction.kubernetes.io/pool")))
                        .err())
                .isEmpty();
    }

    @Test
    void helmsSpellingOfOffIsUnderstoodAndWarnedOf() throws IOException {
        Result result = run("check", "--values", file("config: {safety: {}, verify: {names: off}}"));

        assertThat(result.exit()).isZero();
        assertThat(result.err()).hasLineCount(1).contains("verify.names is off");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            verify: {names: exakt}                      | did you mean "exact"?
            verify: {instances: {nodeLabels: {a: b}}}   | unknown field "nodeLabels"
            verify: {instances: }                       | indent its entries
            verify: {instances: {metadata: {vpc: a}}}   | vpc
            """)
    void aBadVerifyIsRefused(String verify, String cause) throws IOException {
        Result result = run("check", "--config", file("version: 1\nrules: []\n" + verify));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "controller --concurrency 0, --concurrency is",
        "controller --node a, use -l",
        "plan --verify, use it with --all"
    })
    void badFlagsGetExitTwo(String arguments, String cause) {
        Result result = run(arguments.split(" ", -1));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"'', false", "'safety:', false", "'safety: {}', false", "safety: off, true", "safety: False, true"})
    void safetyIsOnUnlessTheFileTurnsItOffWhichIsNotedButDoesNotFailAStrictCheck(String line, boolean isOff)
            throws IOException {
        Result result = run("check", "--strict", "--config", file("version: 1\n" + line + "\nrules: []"));

        assertThat(result.exit()).isZero();
        assertThat(result.err().contains("safety is off")).isEqualTo(isOff);
    }
}
