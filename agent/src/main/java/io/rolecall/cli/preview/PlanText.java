package io.rolecall.cli.preview;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.plan.Wanted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan for people: a diff, and then the reasons. */
public record PlanText(Plan plan, Facts facts, NodeState node, Printer printer) {

    public static final String UNMANAGED = "No rule asks for these, so a replacement node would lack them";

    public void print(
            PodImpact impact, SafetyText safety, PlanForecast forecast, UnmanagedKeys unmanaged, List<String> remarks) {
        printer.line(printer.paint(Style.HEADING, "Node " + Text.bare(node.name())));
        for (Change change : plan.changes()) {
            printer.line(line(change, printer));
            printer.line("    " + why(change.rule(), change.cause()));
        }
        if (plan.changes().isEmpty() && plan.problems().isEmpty()) {
            boolean matched =
                    plan.undecided() > 0 || plan.ruleResults().stream().anyMatch(RuleResult.Fired.class::isInstance);
            printer.line(matched ? "No changes." : "No changes: no rule matched.");
        } else if (!plan.changes().isEmpty() && plan.wanted().claims().isEmpty() && plan.undecided() == 0) {
            printer.line("Otherwise, no rule matched.");
        }
        if (!plan.changes().isEmpty()) {
            safety.print(forecast);
        }
        printer.section("Already so", alreadySo());
        printer.section(UNMANAGED, describeKeys(unmanaged.keys()));
        printer.section("Remarks", remarks);
        printer.section(
                "Overruled",
                plan.wanted().overruled().stream().map(PlanText::describe).toList());
        NearMiss nearMiss = new NearMiss(facts);
        printer.section(
                "Did not fire",
                plan.ruleResults().stream()
                        .<String>mapMulti((result, lines) -> {
                            if (result instanceof RuleResult.Skipped skipped) {
                                lines.accept("rule " + Text.quote(skipped.rule()) + ": " + nearMiss.explain(skipped));
                            }
                        })
                        .toList());
        printer.section(
                plan.isBlockedByUndecidedRule()
                        ? "Problems (while a rule is undecided, nothing is released and the gate stays)"
                        : "Problems",
                ProblemCauses.of(plan, facts).entrySet().stream()
                        .map(cause ->
                                printer.paint(Style.BAD, ProblemCauses.describe(cause.getKey(), cause.getValue())))
                        .toList());
        printer.section("Even then", unsettled(plan).stream().toList());
        boolean addsTaints =
                plan.changes().stream().anyMatch(change -> change.key() instanceof Key.Taint && change.after() != null);
        boolean onlyTaints = !(impact instanceof PodImpact.Checked checked)
                || checked.pods().stream().noneMatch(pod -> pod.harm().losesSelection());
        printer.section(
                addsTaints && onlyTaints ? "Pods that do not tolerate the new taints" : "Pods that the changes affect",
                describe(impact));
        printer.section("To run a pod here", scheduling());
        printer.line("");
        printer.line(summary());
    }

    private String summary() {
        String changes = Stream.of(Change.Operation.ADD, Change.Operation.CHANGE, Change.Operation.REMOVE)
                .map(operation -> plan.count(operation) + " to " + operation.id())
                .collect(joining(", "));
        int undecided = plan.undecidedRules().size();
        return "Plan: " + changes
                + (undecided > 0 ? "; " + Text.count(undecided, "rule") + " undecided" : "")
                + (undecided == 0 && !plan.problems().isEmpty()
                        ? "; " + Text.count(plan.problems().size(), "problem")
                        : "")
                + ".";
    }

    /** Why the node would still not be right, unless an undecided rule has already said so. */
    static Optional<String> unsettled(Plan plan) {
        return plan.isBlockedByUndecidedRule()
                ? Optional.empty()
                : plan.unsettled()
                        .map(reason ->
                                "the node would not be right, and would keep any gate: " + Text.printable(reason));
    }

    public static List<String> describeKeys(Map<Key, String> keys) {
        return keys.entrySet().stream()
                .map(each -> Text.printable(
                        each.getKey().kind().word() + " " + each.getKey().with(each.getValue())))
                .toList();
    }

    /** One change as a line of a diff. */
    static String line(Change change, Printer printer) {

        String line =
                change.key().kind().word() + " " + Text.printable(change.key().with(change.value()));
        return switch (change.operation()) {
            case ADD -> printer.paint(Style.GOOD, "+ " + line);
            case REMOVE -> printer.paint(Style.BAD, "- " + line);
            case CHANGE ->
                printer.paint(Style.NOTICE, "~ " + line + " (was " + Text.bare(String.valueOf(change.before())) + ")");
        };
    }

    private List<String> alreadySo() {
        Set<Key> changing = plan.changes().stream().map(Change::key).collect(Collectors.toSet());
        return plan.wanted().claims().values().stream()
                .filter(claim -> !changing.contains(claim.key())
                        && Objects.equals(node.get(claim.key()), claim.target(node.get(claim.key()))))
                .map(claim -> describe(claim, node.get(claim.key())) + " (" + why(claim.rule(), claim.cause()) + ")")
                .toList();
    }

    static String why(String rule, String cause) {
        return "rule " + Text.quote(rule) + (cause.isEmpty() ? "" : ": " + cause);
    }

    private static String describe(Claim claim, @Nullable String value) {
        return value == null
                ? "no " + claim.key().kind().word() + " " + claim.key().id()
                : claim.key().kind().word() + " " + claim.key().with(value);
    }

    private static String describe(Wanted.Overruled conflict) {
        Claim loser = conflict.loser();
        Claim winner = conflict.winner();
        return "rule " + Text.quote(loser.rule()) + " asks for " + describe(loser, loser.target(null))
                + ", but the later rule " + Text.quote(winner.rule()) + " wins with "
                + describe(winner, winner.target(null));
    }

    private List<String> describe(PodImpact impact) {
        return switch (impact) {
            case PodImpact.None _ -> List.of();
            case PodImpact.NotChecked skipped -> List.of("not checked: " + skipped.reason());
            case PodImpact.Checked checked ->
                Stream.concat(
                                checked.pods().isEmpty()
                                        ? Stream.of("none")
                                        : checked.pods().stream().map(this::describe),
                                checked.caveats().stream())
                        .toList();
        };
    }

    private String describe(PodImpact.AffectedPod pod) {
        String line = pod.name() + " " + pod.fate() + (pod.harm().losesSelection() ? " (" + pod.cause() + ")" : "");
        return pod.stranded() ? printer.paint(Style.BAD, line) : line;
    }

    /** YAML to paste into a pod's spec. The values are those that the Node will really have. */
    private List<String> scheduling() {
        NodeState after = node.after(plan.changes(), plan.ledger());
        List<String> selector = new ArrayList<>();
        List<String> tolerations = new ArrayList<>();
        for (Key key : plan.wanted().claims().keySet()) {
            String value = after.get(key);
            if (value == null) {
                continue;
            }
            switch (key) {
                case Key.Annotation _ -> {}
                case Key.Label _ -> selector.add("  " + key.name() + ": \"" + value + "\"");
                case Key.Taint taint ->
                    tolerations.add("  - {key: \"" + key.name() + "\", operator: Equal, value: \"" + value
                            + "\", effect: " + taint.effect().id() + "}");
            }
        }
        if (!selector.isEmpty()) {
            selector.addFirst("nodeSelector:");
        }
        if (!tolerations.isEmpty()) {
            selector.add("tolerations:");
            selector.addAll(tolerations);
        }
        return selector;
    }
}
