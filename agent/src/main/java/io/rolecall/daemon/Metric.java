package io.rolecall.daemon;

import io.rolecall.core.facts.Source;
import java.util.Arrays;
import java.util.List;

/** Every metric that the agent has. Label values are fixed here, so no tag's text can reach one. */
public enum Metric {
    READY("ready", "1 once the node has been made right"),
    GATED("gated", "1 while the Node has the gate taint"),
    PROBLEMS("problems", "Problems that last now"),
    PROBLEMS_REPORTED("problems_reported_total", "Problems that have arisen"),
    UNDECIDED("undecided_rules", "Rules that are undecided now"),
    WITHHELD("withheld_changes", "Changes held back by a refusal or a write fight"),
    POLICY_MISSING(
            "admission_policy_missing", "1 if the last check could not show that Rolecall's policy confines the agent"),
    CHANGES("changes_total", "Labels and taints written", "op", List.of("add", "change", "remove")),
    PATCHES(
            "patches_total",
            "Patches that the apiserver ruled on",
            "outcome",
            List.of("applied", "conflict", "denied")),
    APISERVER_ERRORS("apiserver_errors_total", "Requests to the apiserver that failed"),
    CLOUD_READS("cloud_reads_total", "Reads of a source that succeeded", "source", sources()),
    CLOUD_ERRORS("cloud_errors_total", "Reads of a source that failed", "source", sources()),
    CLOUD_LAST_SUCCESS(
            "cloud_last_success_timestamp_seconds", "When a source was last read; 0 if never", "source", sources());

    private final String suffix;
    private final String help;
    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // Always an unmodifiable list.
    private final List<String> labelValues;

    Metric(String suffix, String help) {
        this(suffix, help, "", List.of(""));
    }

    Metric(String suffix, String help, String label, List<String> labelValues) {
        this.suffix = suffix;
        this.help = help;
        this.label = label;
        this.labelValues = labelValues;
    }

    private static List<String> sources() {
        return Arrays.stream(Source.values()).map(Source::id).toList();
    }

    public String id() {
        return "rolecall_" + suffix;
    }

    public String help() {
        return help;
    }

    public boolean isCounter() {
        return suffix.endsWith("_total");
    }

    /** The name of its one label; empty if it has none. */
    public String label() {
        return label;
    }

    public List<String> labelValues() {
        return labelValues;
    }
}
