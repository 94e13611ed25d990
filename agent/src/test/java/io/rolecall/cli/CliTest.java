package io.rolecall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The commands that need neither a cloud nor a cluster. */
class CliTest extends InProcessCli {

    @Test
    void planGivesEachChangeItsReasonAndWhatToPutInAPod() throws IOException {
        assertThat(run("plan", "--config", file(RULES), "--tag", "node-role=gpu", "--tag", "Team=a"))
                .isEqualTo(new Result(0, """
                        Node new-node
                        + label kubernetes.io/role=gpu
                            rule "gpu": role gpu is granted
                        + label my_key=v
                            rule "role"
                        + label node-role.kubernetes.io/gpu=
                            rule "role": tag node-role is "gpu"
                        + taint node-role.kubernetes.io/gpu=true:NoSchedule
                            rule "gpu": role gpu is granted

                        Overruled
                          rule "role" asks for label kubernetes.io/role=general, but the later rule "gpu" wins with label kubernetes.io/role=gpu

                        Did not fire
                          rule "team": tag team is absent, but there is a tag "Team"

                        Pods that do not tolerate the new taints
                          not checked: this plan is offline; give --node and a kubeconfig to check them

                        To run a pod here
                          nodeSelector:
                            kubernetes.io/role: "gpu"
                            my_key: "v"
                            node-role.kubernetes.io/gpu: ""
                          tolerations:
                            - {key: "node-role.kubernetes.io/gpu", operator: Equal, value: "true", effect: NoSchedule}

                        Plan: 4 to add, 0 to change, 0 to remove.
                        """, ""));
    }

    @Test
    void planAsJsonHasTheContractsFields() {
        JsonNode plan = Json.parseObject(
                        run("plan", "--tag", "node-role=worker", "-o", "json").out())
                .orElseThrow();

        assertThat(plan.path("changes").toString())
                .isEqualTo(
                        "[{\"op\":\"add\",\"kind\":\"label\",\"key\":\"node-role.kubernetes.io/worker\",\"value\":\"\",\"rule\":\"role-tag\"}]");
        assertThat(plan.path("problems").toString()).isEqualTo("[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "autoscaler-tags"})
    void anUndecidedRuleFailsThePlanAndItsTagStaysText(String format) {
        Result result = run("plan", "--tag", "node-role=a\n\u001b[31m@|red b|@", "-o", format);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out() + result.err())
                .contains("@|red b|@", "not a valid role")
                .doesNotContain("\u001b", "a\n");
    }

    @Test
    void autoscalerTagsAreInTheCloudsSpelling() throws IOException {
        Function<String, String> tags =
                cloud -> run("plan", "--tag", "node-role=gpu", "--metadata", "cloud=" + cloud, "-o", "autoscaler-tags")
                        .out();
        environment.put("ROLECALL_CONFIG", file(RULES));

        assertThat(tags.apply("aws").lines())
                .contains(
                        "k8s.io/cluster-autoscaler/node-template/label/node-role.kubernetes.io/gpu=",
                        "k8s.io/cluster-autoscaler/node-template/taint/node-role.kubernetes.io/gpu=true:NoSchedule");
        assertThat(tags.apply("azure").lines())
                .contains(
                        "k8s.io_cluster-autoscaler_node-template_label_my~2key=v",
                        "k8s.io_cluster-autoscaler_node-template_taint_node-role.kubernetes.io_gpu=true:NoSchedule");
    }

    @Test
    void colourNeedsATerminalAndNoObjection() {
        assertThat(run("plan", "--tag", "node-role=a").out()).doesNotContain("\u001b");
        interactive = true;
        assertThat(run("plan", "--tag", "node-role=a").out()).contains("\u001b[32m+ label");
        environment.put("NO_COLOR", "1");
        assertThat(run("plan", "--tag", "node-role=a").out()).doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                      | Missing required subcommand
            paln                                    | Did you mean plan?
            run                                     | give --node, or set NODE_NAME
            run --node Node_1                       | cannot be a Node's name
            run --node n --listen 9790              | give HOST:PORT
            run --node n --resync 0s                | 1s or more
            run --node n                            | no cluster is configured
            status --kubeconfig missing             | kubeconfig missing does not exist
            check --config missing                  | missing: cannot be read: no such file
            plan --tag a                            | write it as KEY=VALUE
            plan --tag a=b --tag a=c                | twice
            plan --metadata regoin=x                | did you mean "region"?
            plan --tag a=b -o yaml                  | use one of text, json, autoscaler-tags
            cleanup                                 | give either --node NAME or --all
            """)
    void badFlagsGetExitTwoAndTheCauseOnStandardError(String arguments, String cause) {
        Result result = run(Text.pieces(arguments, " ").toArray(String[]::new));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(cause).doesNotContain("\tat ");
    }

    @Test
    void aNodeFileMustHoldOneNodeOrBeToldWhich() throws IOException {
        String withService =
                file("kind: List\nitems: [{kind: Service, metadata: {name: s}}, {kind: Node, metadata: {name: a}}]");
        assertThat(run("plan", "--tag", "a=b", "--node-file", withService).out())
                .startsWith("Node a");
        String two = file("kind: List\nitems: [{kind: Node, metadata: {name: a}}, {kind: Node, metadata: {name: b}}]");

        assertThat(run("plan", "--tag", "a=b", "--node-file", two).err())
                .contains("holds 2 Nodes; choose one of them with --node");
        assertThat(run("plan", "--tag", "a=b", "--node-file", two, "--node", "b")
                        .out())
                .startsWith("Node b");
        assertThat(run("plan", "--tag", "a=b", "--node-file", file("kind: Pod\nmetadata: {name: a}"))
                        .err())
                .contains("does not hold a Node");
    }

    @Test
    void checkPutsItsVerdictOnStandardOutputAndWarningsOnStandardError() throws IOException {
        Result result = run("check", "--config", file("version: 1\npermit: {controlPlaneNodes: \"*\"}\nrules: []"));

        assertThat(result.exit()).isZero();
        assertThat(result.out()).endsWith(": ok, 0 rules, 1 warning\n");
        assertThat(result.err()).contains(":2:29: warning: ");
    }

    @Test
    void thereIsAVersionACompletionScriptAndAnExampleInEveryHelp() {
        assertThat(run("--version").out()).matches("rolecall \\d+\\.\\d+\\.\\d+\n");
        assertThat(run("completion", "bash").out()).contains("complete -F", "--node-file");
        assertThat(List.of("run", "check", "test", "plan", "facts", "status", "cleanup"))
                .allSatisfy(command ->
                        assertThat(run(command, "--help").out()).contains("Examples:\n  rolecall " + command));
    }

    @Test
    void planGivesASharedCauseOnceAndNeverSaysNoChangesAboveProblems() throws IOException {
        environment.put("ROLECALL_DMI_DIR", directory.toString());

        Result result = run(
                "plan",
                "--config",
                file("version: 1\nrules: [{name: a, roles: $(tags.a)}, {name: b, roles: $(tags.b)}]"));

        assertThat(result.out())
                .containsOnlyOnce("nothing says that this machine is in a cloud")
                .contains("rules \"a\", \"b\": ")
                .doesNotContain("No changes")
                .endsWith("Plan: 0 to add, 0 to change, 0 to remove; 2 rules undecided.\n");
    }

    @Test
    void aRuleThatOnlyWarnsLetsPlanSucceedAndAnAnnotationsTextStaysText() throws IOException {
        String rules = file("""
                version: 1
                permit: {annotations: note}
                rules: [{name: a, onError: warn, roles: $(tags.a)}, {name: b, annotations: {note: $(tags.a)}}]""");

        Result result = run("plan", "--config", rules, "--tag", "a=x\n\u001b[2J");

        assertThat(result.exit()).isZero();
        assertThat(result.out())
                .contains("+ annotation note=\"x\\n", "not a valid role")
                .doesNotContain("\u001b", "gate stays");
        assertThat(run("plan", "--config", rules, "--tag", "a=x", "-o", "json").out())
                .contains("\"kind\" : \"annotation\"");
        assertThat(run("plan", "--config", rules, "--tag", "a=x", "-o", "autoscaler-tags")
                        .out())
                .hasLineCount(1);
    }

    @Test
    void strictMakesAWarningFail() throws IOException {
        String rules = file("version: 1\nmaps: {unused: {a: b}}\nrules: []");

        assertThat(run("check", "--config", rules).exit()).isZero();
        assertThat(run("check", "--strict", "--config", rules).exit()).isEqualTo(2);
        assertThat(run("check", "--strict").exit()).isZero();
    }

    @Test
    void valuesStandInForConfig() throws IOException {
        String values = file("config: {rules: [{name: a, when: {tags: {spot: yes}}, roles: spot}]}");

        assertThat(run("plan", "--values", values, "--tag", "spot=true").out())
                .contains("+ label node-role.kubernetes.io/spot=");
        assertThat(run("check", "--values", values).err()).contains(":1:", "Helm reads yes as true");
        assertThat(run("check", "--values", values, "--config", values).err()).contains("either --config or --values");
        assertThat(run("check", "--values", file("rolecall: {}")).err()).contains("would use its default rules");
    }

    @Test
    void checkPointsOutAnEncodingThatTheChartRefusesWithoutFailing() throws IOException {
        Path wide = Files.writeString(directory.resolve("wide.yaml"), RULES, StandardCharsets.UTF_16);

        Result result = run("check", "--strict", "--config", wide.toString());

        assertThat(result.exit()).isZero();
        assertThat(result.err()).contains("note: the file is in UTF-16", "save it as UTF-8");
        assertThat(run("check", "--config", file(RULES)).err()).doesNotContain("UTF");
    }
}
