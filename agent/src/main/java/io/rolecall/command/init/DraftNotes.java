package io.rolecall.command.init;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.rolecall.cli.output.Printer;
import io.rolecall.cli.preview.PlanText;
import io.rolecall.core.Text;
import io.rolecall.core.inference.Draft;
import io.rolecall.core.inference.Inference;
import io.rolecall.core.inference.RoleKeys;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Platform;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What {@code init} has to say besides the rules. It all goes to standard error, so that the output can be saved as it is. */
record DraftNotes(Printer printer) {
    /** Those that name a role, those of Kubernetes itself, and start-up taints such as the gate. */
    private static final String KNOWN_TAINTS =
            "(node-role|node|node\\.cloudprovider|startup-taint\\.cluster-autoscaler)\\.kubernetes\\.io/.*";

    void printSurvey(MachineInventory inventory) {
        List<MachineInventory.Entry> unread = inventory.unread();
        unread.stream()
                .findFirst()
                .flatMap(MachineInventory.Entry::whyUnread)
                .ifPresent(reason -> printer.say(
                        inventory.hasLabelsOnly()
                                ? "the machines' tags cannot be read, so this goes by the Nodes' labels, which a kubelet can choose for itself: "
                                        + reason
                                : "left out "
                                        + Text.nodes(unread.stream()
                                                .map(entry -> entry.node().name())
                                                .toList()) + ", whose tags cannot be read: " + reason));
        if (inventory.chosen().stream().anyMatch(entry -> Platform.OPENSHIFT.shows(entry.node()))) {
            printer.say(
                    "on OpenShift a role can choose a node's MachineConfigPool, and a change of pool reboots it; so the role worker is left to the installer, and no new role is made up");
        }
    }

    /** {@code obstacle} is why the agents could not read what the first draft did. */
    void printObstacle(String obstacle, boolean wasAvoided) {
        printer.say(
                wasAvoided
                        ? "this goes by the Nodes' labels, which a kubelet can choose for itself, since " + obstacle
                        : "the Nodes' labels do not explain the roles as well as the machines' tags do, so use controller mode, or see to this first: "
                                + obstacle);
    }

    void printFailure(Inference.NoDraft failure) {
        printer.say(
                failure.hasRoles()
                        ? "nothing explains the roles that the Nodes have, so there is no draft"
                        : "the Nodes have no roles, and nothing names their pools, so there is no draft");
        failure.closest().forEach(line -> printer.say("coming closest: " + line));
        printer.say(
                "give each pool's machines a tag such as node-role=worker, which the built-in rules make a role of");
    }

    void printDraft(Draft draft, List<NodeState> nodes) {
        if (draft.fromNames()) {
            printer.say(
                    "the fleet has no roles to go by, so these rules make them from a tag that names them, or from the names of the pools");
        }
        for (Draft.Forecast outlier : draft.outliers()) {
            RoleKeys has = outlier.node().roleKeys();
            String differences = Stream.of(
                            part("has", has.beyond(outlier.expected())),
                            part("lacks", outlier.expected().beyond(has)))
                    .flatMap(Optional::stream)
                    .collect(joining(", and "));
            printer.say("outlier " + outlier.node().name() + " " + differences
                    + (outlier.kind().isEmpty() ? "" : " (" + outlier.kind() + ")"));
        }
        draft.unlabelled().stream()
                .collect(groupingBy(
                        each -> each.expected().isEmpty(),
                        TreeMap::new,
                        mapping(each -> each.node().name(), toList())))
                .forEach((getNothing, names) -> printer.say("there is no role yet on " + Text.nodes(names)
                        + (getNothing ? ", and nothing shows which to give" : ", and the rules give one")));
        List<String> otherTaints = nodes.stream()
                .flatMap(node -> node.values().keySet().stream())
                .filter(key -> key instanceof Key.Taint && !key.name().matches(KNOWN_TAINTS))
                .map(Key::id)
                .distinct()
                .sorted()
                .toList();
        if (!otherTaints.isEmpty()) {
            printer.say("these taints name no role, so they are left to whoever sets them now: "
                    + Text.abbreviate(String.join(", ", otherTaints), 300));
        }
        printer.say(Text.count(draft.rules().size(), "rule") + " for " + Text.count(draft.nodes(), "node") + ", with "
                + Text.count(draft.outliers().size(), "outlier")
                + "; save them, and see what they would change with: rolecall plan --all --config FILE");
    }

    private static Optional<String> part(String verb, RoleKeys roleKeys) {
        return roleKeys.keys().isEmpty()
                ? Optional.empty()
                : Optional.of(verb + " " + String.join(", ", PlanText.describeKeys(roleKeys.keys())));
    }
}
