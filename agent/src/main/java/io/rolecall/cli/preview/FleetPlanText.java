package io.rolecall.cli.preview;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.safety.NodeVerdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** A fleet's plan for people. The changes come first, and a summary ends it. */
public record FleetPlanText(FleetPlan fleet, Printer printer) {

    public void print() {
        printer.line(printer.paint(
                Style.HEADING, "Plan for " + Text.count(fleet.plans().size(), "node")));
        fleet.workloads().print(printer);
        new ChangesText(fleet.plans(), fleet.pods(), printer)
                .print(plan -> fleet.forecast(plan).changeId());
        new SafetyText(fleet.rules(), printer).print(fleet);
        Map<NavigableMap<Key, String>, List<String>> unmanaged = fleet.nodesByUnmanagedKeys();
        printer.section(PlanText.UNMANAGED, onNodes(Style.NOTICE, unmanaged, PlanText::describeKeys));
        printer.section("Remarks", remarks());
        printer.section("Problems (where a rule is undecided, more may change once it is decided)", problems());
        printer.section(
                "Rules that fire on no node",
                fleet.unusedRules().stream().map(this::whyUnused).toList());
        printer.section(
                "Not served",
                fleet.unserved().isEmpty()
                        ? List.of()
                        : List.of(Text.nodes(
                                fleet.unserved().stream().map(NodeState::name).toList())));
        printer.line("");
        printer.line(summary(unmanaged.values().stream().mapToInt(List::size).sum()));
    }

    private static Optional<RuleResult.Skipped> skipped(NodePlan plan, String rule) {
        return plan.plan().ruleResults().stream()
                .filter(result -> result.rule().equals(rule))
                .filter(RuleResult.Skipped.class::isInstance)
                .map(RuleResult.Skipped.class::cast)
                .findFirst();
    }

    private List<String> problems() {
        Map<String, List<String>> nodesByProblem = new LinkedHashMap<>();
        for (NodePlan plan : fleet.plans()) {
            ProblemCauses.of(plan.plan(), plan.facts())
                    .forEach((cause, problems) -> nodesByProblem
                            .computeIfAbsent(ProblemCauses.describe(cause, problems), _ -> new ArrayList<>())
                            .add(plan.node().name()));
            PlanText.unsettled(plan.plan())
                    .ifPresent(reason -> nodesByProblem
                            .computeIfAbsent(reason, _ -> new ArrayList<>())
                            .add(plan.node().name()));
        }
        return onNodes(Style.BAD, nodesByProblem, List::of);
    }

    private List<String> remarks() {
        Map<String, List<String>> nodesByRemark = new LinkedHashMap<>();
        fleet.plans()
                .forEach(plan -> fleet.remarks(plan)
                        .forEach(remark -> nodesByRemark
                                .computeIfAbsent(remark, _ -> new ArrayList<>())
                                .add(plan.node().name())));
        return onNodes(Style.NOTICE, nodesByRemark, List::of);
    }

    /** The lines of each finding, and below them the Nodes that it is about. */
    private <T> List<String> onNodes(
            Style style, Map<T, List<String>> nodesByFinding, Function<T, List<String>> describe) {
        List<String> lines = new ArrayList<>();
        nodesByFinding.forEach((finding, names) -> {
            describe.apply(finding).forEach(line -> lines.add(printer.paint(style, line)));
            lines.add("    on " + Text.nodes(names));
        });
        return lines;
    }

    private String whyUnused(String rule) {
        long undecided = fleet.plans().stream()
                .filter(plan -> plan.plan().undecidedRules().contains(rule))
                .count();
        Optional<String> example = fleet.plans().stream()
                .flatMap(plan -> skipped(plan, rule)
                        .map(skipped -> ": on " + plan.node().name() + ", for one, "
                                + new NearMiss(plan.facts()).explain(skipped))
                        .stream())
                .findFirst();
        return printer.paint(
                Style.NOTICE,
                "rule " + Text.quote(rule) + example.orElse("")
                        + (undecided > 0 ? " (undecided on " + Text.count(undecided, "node") + ")" : ""));
    }

    private String summary(int nodesWithUnmanagedKeys) {
        List<String> parts = new ArrayList<>();
        parts.add(
                fleet.changingNodes() == 0
                        ? "no changes on " + Text.count(fleet.plans().size(), "node")
                        : "%d to add, %d to change, %d to remove, on %d of %s"
                                .formatted(
                                        fleet.count(Change.Operation.ADD),
                                        fleet.count(Change.Operation.CHANGE),
                                        fleet.count(Change.Operation.REMOVE),
                                        fleet.changingNodes(),
                                        Text.count(fleet.plans().size(), "node")));
        new TreeMap<>(Map.of(
                        NodeVerdict.WAITING,
                        " would wait",
                        NodeVerdict.HELD,
                        " would be held",
                        NodeVerdict.PAUSED,
                        " paused"))
                .forEach((verdict, words) -> {
                    if (!fleet.changing(verdict).isEmpty()) {
                        parts.add(Text.count(fleet.changing(verdict).size(), "node") + words);
                    }
                });
        if (nodesWithUnmanagedKeys > 0) {
            parts.add("keys that no rule asks for on " + Text.count(nodesWithUnmanagedKeys, "node"));
        }
        if (fleet.undecidedNodes() > 0) {
            parts.add("a rule is undecided on " + Text.count(fleet.undecidedNodes(), "node"));
        }
        if (fleet.pods() instanceof PodImpact.NotChecked) {
            parts.add("pods not checked");
        } else if (!fleet.affectedPods().isEmpty()) {
            parts.add(Text.count(fleet.affectedPods().size(), "pod") + " affected, " + fleet.evictedPods()
                    + " evicted and " + fleet.strandedPods() + " stranded");
        }
        if (!fleet.workloads().workloads().isEmpty()) {
            parts.add(Text.count(fleet.workloads().workloads().size(), "workload") + " with no node");
        }
        if (fleet.workloads().notChecked().isPresent()) {
            parts.add("workloads not checked");
        }
        return "Plan: " + String.join("; ", parts) + ".";
    }
}
