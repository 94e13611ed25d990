package io.rolecall.daemon.observe;

import io.rolecall.core.facts.Source;
import java.util.Arrays;
import java.util.List;

/** Every metric. Label values are fixed here, or are the names of rules or of roles, so no other text of a tag can reach one. */
public enum Metric {
    READY("ready", "1 once the node has been made right; for a controller, once the Nodes are listed"),
    GATED("gated", "Nodes that have the gate taint, which for an agent is 0 or 1"),
    PROBLEMS("problems", "Problems that last now"),
    PROBLEMS_REPORTED("problems_reported_total", "Problems that have arisen"),
    UNDECIDED("undecided_rules", "Rules that are undecided now"),
    WITHHELD(
            "withheld_changes",
            "Changes held back by a refusal, by safety, or because another program keeps undoing them"),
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
            "cloud_last_success_timestamp_seconds", "When a source was last read; 0 if never", "source", sources()),
    LEADER(
            "controller_leader",
            "1 while this controller does the work. Only the leader counts gated, unbound and unsettled Nodes and their problems"),
    NODES("controller_nodes", "Nodes that the controller watches"),
    UNSETTLED("controller_unsettled_nodes", "Nodes that do not yet have what the rules ask for"),
    UNBOUND("controller_unbound_nodes", "Nodes that need the cloud and are not bound to an instance"),
    QUEUED("controller_queued_nodes", "Nodes that wait for a worker"),
    WAITING("waiting_nodes", "Nodes whose plan waits for the end of safety.wait"),
    HELD("held_nodes", "Nodes whose plan is held until it is approved"),
    PAUSED("paused_nodes", "Nodes that are paused"),
    DISRUPTED(
            "disrupted_nodes",
            "Nodes in service that have had a disruptive change in the last 15 minutes, with no approval"),
    RULE_NODES("rule_nodes", "Nodes on which a rule fires", "rule", List.of()),
    ROLE_NODES(
            "role_nodes", "Nodes that have a role. Those that have none are counted under `<none>`", "role", List.of()),
    WATCH_FAILING(
            "watch_failing",
            "1 while the watches of the Nodes keep failing or ending at once, so that changes are seen late or not at all"),
    DRY_RUN_CHANGES("dry_run_changes", "Changes that would be made now if this were not a dry run");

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

    public boolean isControllerOnly() {
        return suffix.startsWith("controller_");
    }

    public boolean isCounter() {
        return suffix.endsWith("_total");
    }

    /** The name of its one label; empty if it has none. */
    public String label() {
        return label;
    }

    /** Empty if they come from the rules file or from the Nodes. */
    public List<String> labelValues() {
        return labelValues;
    }
}
