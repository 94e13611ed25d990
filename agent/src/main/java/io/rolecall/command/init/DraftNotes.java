package io.rolecall.command.init;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.preview.PlanText;
import io.rolecall.core.Text;
import io.rolecall.core.inference.Draft;
import io.rolecall.core.inference.Inference;
import io.rolecall.core.inference.RoleKeys;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Variable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code init} has to say besides the rules. It all goes to standard error, so that the output can be saved as it is. */
public record DraftNotes(Printer printer) {
    public void printSurvey(MachineInventory inventory) {
        inventory.unread().values().stream()
                .findFirst()
                .ifPresent(reason -> printer.say(
                        inventory.labelsOnly()
                                ? "the machines' tags cannot be read, so this goes by the Nodes' labels, which a kubelet can choose for itself: "
                                        + reason
                                : "left out "
                                        + Text.nodes(
                                                List.copyOf(inventory.unread().keySet()))
                                        + ", whose tags cannot be read: "
                                        + reason));
    }

    public void printFailure(Inference.NoDraft failure) {
        printer.say(
                failure.hasRoles()
                        ? "nothing explains the roles that the Nodes have, so there is no draft"
                        : "the Nodes have no roles, and nothing names their pools, so there is no draft");
        failure.closest().forEach(line -> printer.say("coming closest: " + line));
        printer.say(
                "give each pool's machines a tag such as node-role=worker, which the built-in rules make a role of");
    }

    public void printDraft(Draft draft, List<NodeState> nodes) {
        Set<Variable> read = draft.variables();
        if (draft.fromNames()) {
            printer.say("the fleet has no roles to go by, so these rules make them from the names of the pools");
        }
        for (Draft.Outlier outlier : draft.outliers()) {
            RoleKeys has = outlier.node().roleKeys();
            String differences = Stream.of(
                            part("has", has.beyond(outlier.expected())),
                            part("lacks", outlier.expected().beyond(has)))
                    .flatMap(Optional::stream)
                    .collect(joining(", and "));
            printer.say("outlier " + outlier.node().name() + " " + differences
                    + (outlier.clear() ? "" : "; its pool has no majority, and so no rule")
                    + (outlier.named().filter(read::contains).isPresent() ? " (" + outlier.pool() + ")" : ""));
        }
        List<String> otherTaints = nodes.stream()
                .flatMap(node -> node.values().keySet().stream())
                .filter(key -> key instanceof Key.Taint && !key.name().contains("kubernetes.io/"))
                .map(Key::id)
                .distinct()
                .sorted()
                .toList();
        if (!otherTaints.isEmpty()) {
            printer.say("these taints name no role, so they are left to whoever sets them now: "
                    + Text.abbreviate(String.join(", ", otherTaints), 300));
        }
        printer.say(Text.count(draft.rules().size(), "rule") + " for " + Text.count(nodes.size(), "node") + ", with "
                + Text.count(draft.outliers().size(), "outlier")
                + "; save them, and see what they would change with: rolecall plan --all --config FILE");
    }

    private static Optional<String> part(String verb, RoleKeys roleKeys) {
        return roleKeys.keys().isEmpty()
                ? Optional.empty()
                : Optional.of(verb + " " + String.join(", ", PlanText.describeKeys(roleKeys.keys())));
    }
}
