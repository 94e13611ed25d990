package io.rolecall.cli.preview;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.core.Text;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Safety;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.time.Durations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a plan says of {@code safety}: which changes would not be made at once, and how to approve them. */
public record SafetyText(RuleSet rules, Printer printer) {
    private static final String NOT_AT_ONCE = "Not at once";

    /** For one Node. */
    void print(PlanForecast forecast) {
        forecast.changeId().ifPresent(id -> printer.line(ChangesText.changeId(id)));
        printer.section(NOT_AT_ONCE, delay(forecast).stream().toList());
        printHowToApprove(Stream.of(forecast));
    }

    void print(FleetPlan fleet) {
        Map<String, List<String>> nodesByDelay = new LinkedHashMap<>();
        for (NodeVerdict verdict : NodeVerdict.values()) {
            fleet.changing(verdict)
                    .forEach(plan -> delay(fleet.forecast(plan))
                            .ifPresent(delay -> nodesByDelay
                                    .computeIfAbsent(delay, _ -> new ArrayList<>())
                                    .add(plan.node().name())));
        }
        List<String> lines = new ArrayList<>();
        nodesByDelay.forEach((delay, names) -> {
            lines.add(printer.paint(Style.NOTICE, delay));
            lines.add("    on " + Text.nodes(names));
        });
        printer.section(NOT_AT_ONCE, lines);
        printHowToApprove(fleet.plans().stream().map(fleet::forecast));
        printNodes("At once, since the change is approved", fleet.changing(PlanForecast::isApproved));
        printNodes(
                "At once and with no approval, since they are younger than safety.minNodeAge",
                fleet.changing(PlanForecast::isSparedForYouth));
        printer.section(
                "These ids in safety.approved match nothing any more; take them out, or they would approve the same change another time",
                fleet.unusedApprovals());
    }

    private void printNodes(String heading, List<NodePlan> plans) {
        List<String> names = plans.stream().map(plan -> plan.node().name()).toList();
        printer.section(heading, names.isEmpty() ? List.of() : List.of(printer.paint(Style.NOTICE, Text.nodes(names))));
    }

    /** People paste this line, so it leaves out the nodes where something was held before their edit, which may be somebody's typo. */
    private void printHowToApprove(Stream<PlanForecast> forecasts) {
        Set<String> ids = new TreeSet<>();
        Set<String> putOffAlready = new TreeSet<>();
        forecasts
                .filter(PlanForecast::lacksApproval)
                .forEach(forecast -> forecast.changeId()
                        .filter(id -> !safety().approved().contains(id))
                        .ifPresent((forecast.isNodePutOffAlready() ? putOffAlready : ids)::add));
        ids.removeAll(putOffAlready);
        printer.section(
                "These ids are for nodes where a change waits or is held already, so they may include a mistake; read their changes above before you approve one",
                List.copyOf(putOffAlready));
        printer.section(
                "If these changes are meant, add this under safety in the rules, and they go ahead with no wait",
                ids.isEmpty()
                        ? List.of()
                        : List.of("approved: ["
                                + Stream.concat(safety().approved().stream(), ids.stream())
                                        .collect(joining(", ")) + "]"));
    }

    private Optional<String> delay(PlanForecast forecast) {
        return switch (forecast.verdict()) {
            case WAITING ->
                Optional.of("the changes would wait " + Durations.format(safety().waitTime())
                        + ", and then be held if they made more than " + Text.count(safety().maxNodes(), "node")
                        + " in " + Durations.format(safety().period()) + ", or took a role from its last node");
            case HELD -> Optional.of("the changes would be held until they are approved, since " + forecast.whyHeld());
            case PAUSED -> Optional.of("nothing changes on a paused node until rolecall resume is run");
            default -> Optional.empty();
        };
    }

    private Safety safety() {
        return rules.safetyOrDefault();
    }
}
