package io.rolecall.command.doctor;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cli.preview.UnmanagedKeys;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Effect;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether the rules can be decided on every Node, ask for all its roles, and do no harm. It quotes only the tags that the rules read. */
record PlanCheck(RuleSet rules, List<NodePlan> plans) {
    private static final int MAX_ROLES = 10;

    List<Check.Finding> judge() {
        List<Check.Finding> findings = Stream.of(problems(), lostRoles(), evictions(), unknownTags(), uncovered())
                .flatMap(List::stream)
                .toList();
        if (!findings.isEmpty()) {
            return findings;
        }
        return plans.stream().allMatch(plan -> plan.plan().wanted().claims().isEmpty())
                ? Check.warn("the rules ask for nothing on any of " + Text.count(plans.size(), "node")
                        + "; rolecall plan --all says why")
                : Check.pass("the rules can be decided on each of " + Text.count(plans.size(), "node")
                        + ", ask for all their roles, and take none away");
    }

    private List<Check.Finding> problems() {
        List<NodePlan> troubled = where(plan -> !plan.plan().problems().isEmpty());
        if (troubled.isEmpty()) {
            return List.of();
        }
        String example = " such as "
                + troubled.getFirst().plan().problems().getFirst().describe() + "; rolecall plan --all shows them all";
        return plans.stream().allMatch(plan -> plan.plan().isBlockedByUndecidedRule())
                ? Check.fail("the rules cannot be decided on any node, for reasons" + example)
                : Check.warn("there would be a problem on " + FleetTrial.names(troubled) + "," + example);
    }

    private List<Check.Finding> lostRoles() {
        Map<String, List<NodePlan>> losers = new TreeMap<>();
        Set<String> kept = new HashSet<>();
        for (NodePlan plan : plans) {
            Set<String> after = plan.transition().after().roles();
            kept.addAll(after);
            plan.node().roles().stream()
                    .filter(role -> !after.contains(role))
                    .forEach(role ->
                            losers.computeIfAbsent(role, _ -> new ArrayList<>()).add(plan));
        }
        return losers.entrySet().stream()
                .sorted(Comparator.comparingInt(each -> -each.getValue().size()))
                .limit(MAX_ROLES)
                .flatMap(each -> Check.warn(
                        "the rules would take the role " + each.getKey() + " from " + FleetTrial.names(each.getValue())
                                + (kept.contains(each.getKey()) ? "" : ", and no node that they serve would have it")
                                + "; rolecall plan --all says why")
                        .stream())
                .toList();
    }

    private List<Check.Finding> evictions() {
        List<NodePlan> emptied = where(plan -> !rules.gate().isOn(plan.node())
                && plan.plan().changes().stream()
                        .anyMatch(change -> change.after() != null
                                && change.key()
                                        .asTaint()
                                        .filter(taint -> taint.effect() == Effect.NO_EXECUTE)
                                        .isPresent()));
        return emptied.isEmpty()
                ? List.of()
                : Check.warn("the rules would put a NoExecute taint on " + FleetTrial.names(emptied)
                        + "; rolecall plan --all names the pods that it would evict");
    }

    /** A rule that fires nowhere may be for a pool that has no node now. One whose tag no machine has is more likely misspelt. */
    private List<Check.Finding> unknownTags() {
        Set<String> fired = plans.stream()
                .flatMap(plan -> plan.plan().firedRules().stream())
                .collect(toSet());
        List<Facts> read = plans.stream()
                .map(NodePlan::facts)
                .filter(facts -> facts.tags().known().isPresent())
                .toList();
        return rules.rules().stream()
                .filter(rule -> !read.isEmpty() && !fired.contains(rule.name()))
                .flatMap(rule -> rule.variables().stream()
                        .distinct()
                        .filter(tag -> tag.scope() == Variable.Scope.TAGS
                                && read.stream()
                                        .allMatch(facts ->
                                                facts.tag(tag.name()).known().equals(Optional.of(Optional.empty()))))
                        .flatMap(tag -> Check.warn(
                                "rule " + Text.quote(rule.name()) + " fires on no node, and no machine has its "
                                        + tag.describe() + "; check the spelling")
                                .stream()))
                .toList();
    }

    private List<Check.Finding> uncovered() {
        List<NodePlan> uncovered =
                where(plan -> !UnmanagedKeys.of(rules, plan).keys().isEmpty());
        return uncovered.isEmpty()
                ? List.of()
                : Check.warn("no rule asks for some keys of " + FleetTrial.names(uncovered)
                        + ", so their replacements would lack them; rolecall plan --all lists them");
    }

    private List<NodePlan> where(Predicate<NodePlan> test) {
        return plans.stream().filter(test).toList();
    }
}
