package io.rolecall.lab.it;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rolecall.json.Json;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges the chart's alerts as Prometheus would. */
final class Promtool {
    private static final Pattern SAMPLE = Pattern.compile("(?m)^(rolecall_\\w+)(?:\\{(.*)})? (\\S+)$");

    private final String program;
    private final JsonNode rules;

    /** Skips the test where there is no promtool. */
    Promtool(String mode) {
        Shell.Result found = Shell.run(List.of(Project.path("scripts/lib/tool").toString(), "promtool"));
        assumeTrue(found.exit() == 0, found.err());
        program = found.out().strip();
        rules = Chart.object("PrometheusRule", "--set=alerts.enabled=true,mode=" + mode)
                .path("spec");
    }

    List<String> alerts() {
        return rules.findValuesAsString("alert");
    }

    void assertPasses(String cases) {
        Path file = Scratch.file("cases.yaml", cases);
        Scratch.write(file.resolveSibling("rules.yaml"), Json.write(rules));
        Shell.Result result = Shell.run(List.of(program, "test", "rules", file.toString()));
        assertThat(result.exit()).as("%s%s", result.out(), result.err()).isZero();
    }

    /**
     * Replays real scrapes: half an hour of the earlier ones, in which nothing may fire, and then five minutes of the later ones.
     * Each list has the text of {@code /metrics} of the same processes.
     */
    void assertFiresOnly(String alert, List<String> before, List<String> after) {
        ObjectNode cases = Json.object();
        cases.putArray("rule_files").add("rules.yaml");
        ObjectNode test = cases.putArray("tests").addObject().put("interval", "1m");
        for (int i = 0; i < after.size(); i++) {
            Map<String, String> earlier = samples(before.get(i), i);
            samples(after.get(i), i)
                    .forEach((series, value) -> test.withArrayProperty("input_series")
                            .addObject()
                            .put("series", series)
                            .put("values", earlier.getOrDefault(series, "0") + "x30 " + value + "x5"));
        }
        String firing = "count by (alertname) (ALERTS{alertstate=\"firing\"})";
        ArrayNode checks = test.putArray("promql_expr_test");
        checks.addObject().put("expr", firing).put("eval_time", "30m");
        checks.addObject()
                .put("expr", firing)
                .put("eval_time", "35m")
                .putArray("exp_samples")
                .addObject()
                .put("labels", "{alertname=\"" + alert + "\"}")
                .put("value", 1);
        assertPasses(Json.write(cases));
    }

    private static Map<String, String> samples(String scrape, int process) {
        return SAMPLE.matcher(scrape)
                .results()
                .collect(toMap(
                        sample -> "%s{namespace=\"rolecall\",node=\"%d\",%s}"
                                .formatted(sample.group(1), process, Objects.toString(sample.group(2), "")),
                        sample -> sample.group(3)));
    }
}
