package io.rolecall.cli.preview;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The changes to many Nodes. What can do harm comes first, and nodes with the same changes stand together. */
public record ChangesText(List<NodePlan> plans, PodImpact impact, Printer printer) {
    public void printPods() {
        printer.section("Pods that would be evicted or stranded", pods());
    }

    /** {@code changeIds} gives the id by which a plan can be approved, if it has one. */
    public void print(Function<NodePlan, Optional<String>> changeIds) {
        printPods();
        for (List<NodePlan> group : groups(changeIds)) {
            List<String> lines = changes(group);
            changeIds.apply(group.getFirst()).ifPresent(id -> lines.add(changeId(id)));
            printer.section(
                    Text.nodes(group.stream().map(plan -> plan.node().name()).toList()), lines);
        }
    }

    static String changeId(String id) {
        return "change id: " + id;
    }

    /** A line for each workload's pods that share a fate, with the stranded ones first. */
    private List<String> pods() {
        if (impact instanceof PodImpact.NotChecked skipped) {
            return List.of(printer.paint(Style.NOTICE, "not checked: " + skipped.reason()));
        }
        Map<List<String>, List<PodImpact.AffectedPod>> byFate = impact.affected().stream()
                .filter(pod -> pod.stranded() || pod.harm().evicted())
                .sorted(Comparator.comparing(pod -> !pod.stranded()))
                .collect(groupingBy(
                        pod -> List.of(pod.pod().owner(), pod.fate(), pod.cause()), LinkedHashMap::new, toList()));
        List<String> lines = new ArrayList<>();
        for (List<PodImpact.AffectedPod> pods : byFate.values()) {
            PodImpact.AffectedPod first = pods.getFirst();
            lines.add(printer.paint(
                    Style.BAD,
                    Text.some(pods.stream().map(PodImpact.AffectedPod::name).toList())
                            + (pods.size() > 1 ? ": each " : " ")
                            + first.fate()));
            lines.add("    " + first.cause());
        }
        if (impact instanceof PodImpact.Checked checked) {
            lines.addAll(checked.caveats());
        }
        return lines;
    }

    /** The groups with a removal come first, and among equals the larger. */
    private List<List<NodePlan>> groups(Function<NodePlan, Optional<String>> changeIds) {
        return plans.stream()
                .filter(plan -> !plan.plan().changes().isEmpty())
                .collect(groupingBy(
                        plan -> List.of(withoutCauses(plan), changeIds.apply(plan)), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt((List<NodePlan> group) ->
                                risk(byRisk(group.getFirst()).getFirst()))
                        .thenComparingInt(group -> -group.size()))
                .toList();
    }

    private static List<Change> withoutCauses(NodePlan plan) {
        return plan.plan().changes().stream()
                .map(change ->
                        new Change(change.key(), change.before(), change.after(), change.rule(), "", change.purpose()))
                .toList();
    }

    private static List<Change> byRisk(NodePlan plan) {
        return plan.plan().changes().stream()
                .sorted(Comparator.comparingInt(ChangesText::risk))
                .toList();
    }

    /** Lifting the gate is a removal too, but one that every new node is waiting for. */
    private static int risk(Change change) {
        return change.purpose() == Change.Purpose.LIFT_GATE
                ? 3
                : switch (change.operation()) {
                    case REMOVE -> 0;
                    case CHANGE -> 1;
                    case ADD -> 2;
                };
    }

    private List<String> changes(List<NodePlan> group) {
        List<String> lines = new ArrayList<>();
        List<List<Change>> changes = group.stream().map(ChangesText::byRisk).toList();
        for (int i = 0; i < changes.getFirst().size(); i++) {
            int index = i;
            Change change = changes.getFirst().get(index);

            boolean sameOnAll = IntStream.range(1, group.size())
                    .allMatch(n -> changes.get(n).get(index).cause().equals(change.cause()));
            lines.add(PlanText.line(change, printer));
            lines.add("    " + PlanText.why(change.rule(), change.cause())
                    + (sameOnAll ? "" : " (on " + group.getFirst().node().name() + ", for one)"));
        }
        return lines;
    }
}
