package io.rolecall.core.inference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Works out rules that give a fleet's Nodes the roles and role taints that they have. */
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

    private Inference() {}

    public static Result draft(List<SurveyedNode> fleet) {
        List<Member> members = Member.of(
                fleet.stream().sorted(Comparator.comparing(SurveyedNode::name)).toList());
        List<Pool> first = PoolFinder.byRoles(members);
        List<Overlay> overlays = Overlay.find(first);
        List<Key> overlaid = overlays.stream()
                .flatMap(overlay -> overlay.roleKeys().keys().keySet().stream())
                .toList();
        List<Pool> pools = overlays.isEmpty()
                ? first
                : PoolFinder.byRoles(
                        Member.withRoleKeys(members, member -> member.roleKeys().without(overlaid)));
        Draft draft = assemble(pools, overlays, false);
        int withRoles = Member.withRoles(members);
        long wrong = draft.outliers().stream()
                .filter(outlier -> !outlier.node().roleKeys().isEmpty()
                        && !outlier.node()
                                .roleKeys()
                                .shape()
                                .equals(outlier.expected().shape()))
                .count();
        // Rules that are wrong on one in three of the nodes with roles have missed what the roles go by.
        if (!draft.rules().isEmpty() && 3 * wrong < withRoles) {
            return draft;
        }
        // Roles on at most one node in four were set by hand, and say nothing of the next node.
        if (draft.rules().isEmpty() && 4 * withRoles <= members.size()) {
            Draft named = assemble(
                    PoolFinder.byNames(members).stream()
                            .map(Inference::withItsName)
                            .toList(),
                    List.of(),
                    true);
            if (!named.rules().isEmpty()) {
                return named;
            }
        }
        return new NoDraft(withRoles > 0, withRoles > 0 ? closest(members) : List.of());
    }

    private static Pool withItsName(Pool pool) {
        NavigableMap<Key, String> roles = new TreeMap<>();
        RoleKeys.namedBy(pool.value()).forEach(role -> roles.put(role, ""));
        boolean isForTheInstaller =
                pool.isControlPlane() || roles.keySet().stream().anyMatch(role -> Roles.isControlPlane(role, ""));
        return new Pool(
                pool.trait(),
                pool.value(),
                pool.members(),
                isForTheInstaller ? RoleKeys.NONE : new RoleKeys(roles),
                true);
    }

    private static Draft assemble(List<Pool> pools, List<Overlay> overlays, boolean fromNames) {
        Map<List<?>, Draft.Example> examples = new LinkedHashMap<>();
        List<Draft.Outlier> outliers = new ArrayList<>();
        List<String> roleValues = new ArrayList<>();
        for (Pool pool : pools) {
            for (Member member : pool.members()) {
                List<Overlay> reaching = overlays.stream()
                        .filter(overlay -> overlay.reaches(member))
                        .toList();
                RoleKeys expected = reaching.stream().map(Overlay::roleKeys).reduce(pool.roleKeys(), RoleKeys::with);
                SurveyedNode node = member.node();
                examples.computeIfAbsent(
                        List.of(pool.trait(), pool.value(), reaching),
                        _ -> new Draft.Example(
                                describe(pool, reaching, member),
                                pool.trait().map(trait -> trait.variable),
                                node,
                                expected));
                if (!node.roleKeys().equals(expected)
                        && !(fromNames && node.roleKeys().isEmpty())) {
                    outliers.add(new Draft.Outlier(
                            node, pool.describe(), pool.trait().map(trait -> trait.variable), pool.clear(), expected));
                }
                expected.keys().forEach((key, value) -> {
                    if (RoleKeys.isRoleLabel(key)) {
                        roleValues.add(value);
                    }
                });
            }
        }
        String roleValue = Pool.mostUsual(roleValues.stream()).orElse("");
        return new Draft(
                roleValue,
                RuleDrafter.draft(pools, overlays, roleValue, fromNames),
                fromNames,
                List.copyOf(examples.values()),
                outliers);
    }

    private static String describe(Pool pool, List<Overlay> overlays, Member member) {
        return pool.describe()
                + overlays.stream()
                        .map(overlay -> ", and "
                                + overlay.trait()
                                        .variable
                                        .describe(requireNonNull(member.traits().get(overlay.trait()))))
                        .distinct()
                        .collect(joining());
    }

    private static List<String> closest(List<Member> members) {
        return Split.allOf(members).stream()
                .sorted(Comparator.comparingInt(
                        split -> split.dissenters() + split.groups().size() - split.size()))
                .limit(MAX_CLOSEST)
                .map(split -> split.trait().variable.describe() + ", with "
                        + Text.count(split.groups().size(), "value") + ", fits " + (split.size() - split.dissenters())
                        + " of " + Text.count(members.size(), "node"))
                .toList();
    }
}
