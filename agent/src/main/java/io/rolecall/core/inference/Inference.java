package io.rolecall.core.inference;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out rules that will be right for a fleet's next node. It takes the simplest fact that explains the roles: a tag whose value is
 * the role, then a fact that fits exactly, and then the pool. It says so when there is none.
 */
public final class Inference {
    private static final int MAX_CLOSEST = 3;

    /** What came of it. */
    public sealed interface Result permits Draft, NoDraft {}

    /**
     * Nothing explains the roles or, where there are none, names the pools.
     *
     * @param closest a line for each of the traits that come closest. It gives no values, which may be secrets.
     */
    public record NoDraft(boolean hasRoles, List<String> closest) implements Result {}

    private final Fleet fleet;
    private final List<Member> withRoles;
    private final String roleValue;

    private Inference(Fleet fleet) {
        this.fleet = fleet;
        withRoles = fleet.members.stream()
                .filter(member -> member.roleKeys().hasRole())
                .toList();
        roleValue = RoleKeys.mostUsual(withRoles.stream()
                .flatMap(member -> member.roleKeys().keys().entrySet().stream())
                .filter(each -> RoleKeys.isRoleLabel(each.getKey()))
                .map(Map.Entry::getValue));
    }

    /** {@code leftOut} has the cluster's other nodes, with whatever is known of them. The rules are to give those nothing. */
    public static Result draft(List<SurveyedNode> surveyed, List<SurveyedNode> leftOut) {
        return new Inference(new Fleet(surveyed, leftOut)).draft();
    }

    private Result draft() {
        Optional<RoleTag> roleTag = RoleTag.find(fleet);
        Map<Group, RoleKeys> given = new Explainer(fleet, roleTag).explain();
        RoleKeys forEveryNode = roleTag.isEmpty() ? forEveryNode(given) : RoleKeys.NONE;
        // Roles that nothing explains, on at most one node in four, were set by hand and say nothing of the next node.
        boolean fromNames = given.values().stream().noneMatch(RoleKeys::hasRole)
                && forEveryNode.isEmpty()
                && roleTag.stream().allMatch(tag -> tag.agreeing() == 0)
                && 4 * withRoles.size() <= fleet.members.size();
        if (fromNames) {
            namePools(roleTag, given);
        }
        RuleDrafter drafter = new RuleDrafter(fleet, roleValue);
        roleTag.ifPresent(drafter::addRoleTag);
        if (!forEveryNode.isEmpty()) {
            drafter.addForEveryNode(forEveryNode);
        }
        // Beside a role tag, a new pool's name would be a second role that nobody asked for.
        drafter.addGroups(given, roleTag.isPresent() ? Integer.MAX_VALUE : fromNames ? 1 : 2);
        Draft draft = assemble(drafter.rules(), roleTag, fromNames);
        long wrong = draft.outliers().stream()
                .filter(outlier -> outlier.node().roleKeys().hasRole()
                        && !outlier.node()
                                .roleKeys()
                                .shape()
                                .equals(outlier.expected().shape()))
                .count();
        // Rules that are wrong on one in three of the nodes with roles have missed what the roles go by.
        return !draft.rules().isEmpty() && (fromNames || 3 * wrong < withRoles.size())
                ? draft
                : new NoDraft(!withRoles.isEmpty(), withRoles.isEmpty() ? List.of() : closest());
    }

    /** A rule with no condition is safe only where there are no pools, no servers and no nodes that were left out. */
    private RoleKeys forEveryNode(Map<Group, RoleKeys> given) {
        if (!fleet.pools.isEmpty() || !fleet.allowsOpenRules || fleet.count(SurveyedNode::hasRoleFromInstaller) > 0) {
            return RoleKeys.NONE;
        }
        Map<Key, List<Member>> holders = new HashMap<>();
        withRoles.forEach(member -> member.roleKeys()
                .keys()
                .keySet()
                .forEach(key ->
                        holders.computeIfAbsent(key, _ -> new ArrayList<>()).add(member)));
        given.values().forEach(keys -> keys.keys().keySet().forEach(holders::remove));
        return holders.entrySet().stream()
                .filter(each -> 2 * each.getValue().size() >= fleet.members.size()
                        && 10 * each.getValue().size() >= 9 * withRoles.size())
                .map(each -> RoleKeys.mostUsual(each.getKey(), each.getValue()))
                .reduce(RoleKeys.NONE, RoleKeys::with);
    }

    private void namePools(Optional<RoleTag> roleTag, Map<Group, RoleKeys> given) {
        Set<String> tagged = roleTag.stream()
                .flatMap(tag -> tag.named().stream())
                .flatMap(group -> group.members.stream())
                .map(member -> member.node().name())
                .collect(toSet());
        fleet.pools.stream()
                .filter(pool -> fleet.isUsable(pool)
                        && !pool.hasNodeOfInstaller()
                        && !pool.namedRoles().isEmpty())
                .filter(pool -> pool.members.stream()
                        .noneMatch(member -> tagged.contains(member.node().name())))
                .forEach(pool -> given.merge(pool, RoleKeys.of(pool.namedRoles(), roleValue), RoleKeys::with));
    }

    private Draft assemble(List<Draft.Rule> rules, Optional<RoleTag> roleTag, boolean fromNames) {
        List<Trait> read = Draft.traitsOf(rules);
        Map<List<@Nullable String>, Draft.Forecast> examples = new LinkedHashMap<>();
        List<Draft.Forecast> outliers = new ArrayList<>();
        List<Draft.Forecast> unlabelled = new ArrayList<>();
        for (Member member : fleet.members) {
            String kind = read.stream()
                    .filter(member.traits()::containsKey)
                    .map(trait -> trait.variable.describe(
                            requireNonNull(member.traits().get(trait))))
                    .distinct()
                    .collect(joining(", and "));
            Draft.Forecast example = examples.computeIfAbsent(
                    read.stream().map(member.traits()::get).toList(),
                    _ -> new Draft.Forecast(
                            member.node(),
                            kind,
                            rules.stream()
                                    .map(rule -> rule.givenTo(member, roleValue))
                                    .reduce(RoleKeys.NONE, RoleKeys::with)));
            Draft.Forecast forecast = new Draft.Forecast(member.node(), kind, example.expected());
            if (!member.node().isLabelled() && forecast.expected().covers(member.roleKeys())) {
                unlabelled.add(forecast);
            } else if (!member.roleKeys().equals(forecast.expected())) {
                outliers.add(forecast);
            }
        }
        List<Draft.Forecast> kinds = examples.values().stream()
                .sorted(comparing(Draft.Forecast::kind))
                .toList();
        // With a list of roles, a wrong tag on a new node is a problem, and no glob can reach the roles of nodes that
        // were left out.
        Optional<Set<Key>> permitted = roleTag.isPresent() || !fleet.allowsOpenRules
                ? Optional.of(kinds.stream()
                        .flatMap(kind -> kind.expected().keys().keySet().stream())
                        .filter(RoleKeys::isRoleLabel)
                        .collect(toCollection(TreeSet::new)))
                : Optional.empty();
        return new Draft(roleValue, rules, fromNames, permitted, fleet.members.size(), kinds, outliers, unlabelled);
    }

    private List<String> closest() {
        record Fit(Trait trait, int values, long nodes) {}
        return fleet.byTrait.entrySet().stream()
                .map(each -> new Fit(
                        each.getKey(),
                        each.getValue().size(),
                        each.getValue().stream().mapToLong(Inference::mostAlike).sum()))
                .sorted(comparingLong(fit -> fit.values() - fit.nodes()))
                .limit(MAX_CLOSEST)
                .map(fit -> fit.trait().variable.describe() + ", with " + Text.count(fit.values(), "value") + ", fits "
                        + fit.nodes() + " of " + Text.count(fleet.members.size(), "node"))
                .toList();
    }

    /** How many of a group's nodes have what is most usual there. */
    private static long mostAlike(Group group) {
        return Collections.max(group.members.stream()
                .collect(groupingBy(member -> member.roleKeys().shape(), counting()))
                .values());
    }
}
