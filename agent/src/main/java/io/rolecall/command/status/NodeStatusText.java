package io.rolecall.command.status;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.Style;
import io.rolecall.cli.preview.PlanJson;
import io.rolecall.cluster.Presence;
import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.json.Json;
import io.rolecall.kube.node.ProblemCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the report of {@code status} says of one node. */
record NodeStatusText(NodeStatus status) {
    private static final int MAX_RULE_LIST = 80;

    @Nullable
    Style style() {
        return switch (status.verdict()) {
            case RIGHT -> Style.GOOD;
            case DRY_RUN, GATED, WAITING, PAUSED -> Style.NOTICE;
            case NO_AGENT, NO_CONTROLLER, HELD, PROBLEM -> Style.BAD;
            case NOT_SERVED -> null;
        };
    }

    /** A line for each key that Rolecall has on record, with its rule and the value that it replaced. */
    List<String> describeOwned() {
        List<String> lines = new ArrayList<>();
        status.owned().forEach((key, entry) -> {
            String value = entry.value();
            String previous = entry.previous();
            lines.add((value == null
                            ? "no " + key.kind().word() + " " + key.id()
                            : key.kind().word() + " " + key.with(value))
                    + " (rule " + Text.quote(entry.rule())
                    + (Ledger.belongsTo(RuleSet.DEFAULT_INSTALLATION, entry.installation())
                            ? ""
                            : " of installation " + entry.installation())
                    + (previous == null ? "" : ", was " + Text.quote(previous))
                    + ")");
        });
        return lines;
    }

    /** For each plan that has been put off, what it waits for, how to approve it, and then a line for each change. */
    List<String> describeWaiting() {
        List<String> lines = new ArrayList<>();
        for (Waiting plan : status.waiting()) {
            lines.add("since " + plan.since() + ", "
                    + switch (plan.stage()) {
                        case Waiting.Timed timed ->
                            "until "
                                    + timed.until()
                                            .map(time -> time + " at the earliest")
                                            .orElse("safety.wait is over")
                                    + "; the wait starts again if Rolecall restarts, and ends with a fresh read of the tags";
                        case Waiting.Held held -> "held, because " + held.reason();
                    });
            lines.add("correct the tags or rules or, if the change is meant, run: rolecall approve "
                    + plan.changeId().map(id -> id + " ").orElse("") + "--node " + status.name());
            lines.addAll(describe(plan.changes(), plan.unlisted()));
        }
        return lines;
    }

    List<String> describeLastChange() {
        List<String> lines = new ArrayList<>();
        status.lastChange().ifPresent(last -> {
            lines.add("at " + last.time() + (last.approved() ? ", approved" : ", with no approval"));
            lines.addAll(describe(last.changes(), last.unlisted()));
        });
        return lines;
    }

    private static List<String> describe(List<Change> changes, int unlisted) {
        List<String> lines = new ArrayList<>();
        changes.forEach(change -> lines.add("    " + Text.printable(change.explained())));
        if (unlisted > 0) {
            lines.add("    " + describeUnlisted(unlisted));
        }
        return lines;
    }

    private static String describeUnlisted(int unlisted) {
        return Text.count(unlisted, "change") + " that the record has no room for";
    }

    /** The plan that the node's row is about. A hold matters more than a wait. */
    private Optional<Waiting> foremostWaiting() {
        return status.waiting().stream().min(Comparator.comparing(plan -> !plan.isHeld()));
    }

    private Optional<Instant> waitsUntil() {
        return foremostWaiting()
                .flatMap(plan -> plan.stage() instanceof Waiting.Timed timed ? timed.until() : Optional.empty());
    }

    /** The problem as one line, which names its installation unless that is the usual one. */
    static String describe(Problem problem) {
        boolean usual = Ledger.belongsTo(RuleSet.DEFAULT_INSTALLATION, problem.installation());
        return (usual ? "" : "installation " + problem.installation() + ", ") + problem.describe();
    }

    /** What to tell someone who wonders about this node, in a line. */
    String note() {
        if (status.unserved().isPresent() && !status.owned().isEmpty()) {
            return status.unserved().get()
                    + ", but it still has keys that Rolecall set; take them back with rolecall cleanup --node "
                    + status.name();
        }
        if (status.unserved().isPresent()) {
            return status.unserved().get()
                    + (status.gated() ? ", so nothing will lift its gate; do not register it with one" : "");
        }
        if (status.podTrouble().isPresent()) {
            return "a dry run, but " + (status.controllerMode() ? "the controller is down: " : "")
                    + status.podTrouble().get();
        }
        if (status.verdict() == NodeVerdict.DRY_RUN) {
            return "nothing is written here; rolecall plan --all --installed shows what would be";
        }
        if (status.verdict() == NodeVerdict.PAUSED) {
            return Text.quote(status.pause().orElseThrow())
                    + (status.hasTrouble() ? "; it was not right when it was paused" : "");
        }
        if (status.verdict().isPutOff()
                || (!status.isAttended() && !status.waiting().isEmpty())) {
            return noteOnWaiting();
        }
        if (!status.problems().isEmpty()) {
            return (status.pause().isPresent() ? "it is paused, but " : "")
                    + describe(status.problems().getFirst())
                    + (status.problems().size() > 1
                            ? " (and " + (status.problems().size() - 1) + " more)"
                            : "");
        }
        if (status.verdict() == NodeVerdict.RIGHT && status.isFreshlyDisrupted()) {
            History.LastChange last = status.lastChange().orElseThrow();
            return "changed at " + last.time() + " with no approval: " + summarise(last.changes(), last.unlisted());
        }
        return switch (status.verdict()) {
            case NO_CONTROLLER -> "nothing shows that a controller is at work; see its pods and their logs";
            case NO_AGENT ->
                status.presence() == Presence.ABSENT
                        ? "no agent's pod is running here; rolecall doctor --installed says why"
                        : "no agent has written to this Node";
            case GATED ->
                status.controllerMode()
                        ? "the controller is waiting for the cloud; rolecall plan --installed --node " + status.name()
                                + " says why"
                        : "the agent is waiting, or is a dry run; rolecall plan in its pod says why";
            default ->
                status.roles().isEmpty()
                        ? "no rule gives it a role; rolecall plan "
                                + (status.controllerMode() ? "--installed --node " + status.name() : "in its pod")
                                + " says why"
                        : "";
        };
    }

    private String noteOnWaiting() {
        String heading = Stream.concat(
                        foremostWaiting().flatMap(Waiting::changeId).map(id -> "change " + id).stream(),
                        waitsUntil().map(time -> status.isOverdue() ? overdue() : "until " + time).stream())
                .collect(joining(", "));
        return (status.isAttended() ? "" : status.isHeld() ? "held, " : "waiting, ")
                + (heading.isEmpty() ? "" : heading + ": ")
                + summarise(
                        status.waiting().stream()
                                .flatMap(plan -> plan.changes().stream())
                                .toList(),
                        status.waiting().stream().mapToInt(Waiting::unlisted).sum());
    }

    private String overdue() {
        if (!status.isAttended()) {
            return "overdue";
        }
        return status.problems().isEmpty()
                ? "overdue, perhaps since the tags cannot be read"
                : "overdue (" + describe(status.problems().getFirst()) + ")";
    }

    /**
     * Explains the change that is likeliest to show a wrong tag. It names the rules behind the others, which may have quite another cause.
     * A taint mostly follows from a role. The cause of a removal tells how a tag has changed, which that of an addition does not.
     */
    private static String summarise(List<Change> changes, int unlisted) {
        Optional<Change> foremost = changes.stream()
                .min(Comparator.comparing((Change change) -> change.key() instanceof Key.Taint)
                        .thenComparing(change -> change.after() != null));
        if (foremost.isEmpty()) {
            return describeUnlisted(unlisted);
        }
        String otherRules = changes.stream()
                .map(Change::rule)
                .filter(rule -> !rule.equals(foremost.get().rule()))
                .distinct()
                .map(rule -> "rule " + rule)
                .collect(joining(", "));
        int more = changes.size() + unlisted - 1;
        return Text.printable(foremost.get().explained()
                + (more == 0
                        ? ""
                        : " (and " + more + " more"
                                + (otherRules.isEmpty() ? "" : "; also " + Text.abbreviate(otherRules, MAX_RULE_LIST))
                                + ")"));
    }

    ObjectNode json() {
        ObjectNode json = Json.object()
                .put("name", status.name())
                .put("state", state().word())
                .put("gated", status.gated())
                .put(
                        "agent",
                        status.presence() == Presence.UNKNOWN
                                ? null
                                : (Boolean) (status.presence() == Presence.AT_WORK))
                .put("served", status.unserved().isEmpty())
                .put("dryRun", status.dryRun())
                .put("podTrouble", status.podTrouble().orElse(null))
                .put("mode", status.controllerMode() ? "controller" : "agent")
                .put("waiting", status.isWaiting())
                .put("held", status.isHeld())
                .put("paused", status.pause().orElse(null));
        json.put("changeId", foremostWaiting().flatMap(Waiting::changeId).orElse(null))
                .put("waitingUntil", waitsUntil().map(Instant::toString).orElse(null));
        ArrayNode changes = json.putArray("waitingChanges");
        status.waiting().forEach(plan -> addChanges(changes, plan.changes()));
        json.putNull("lastChange");
        status.lastChange()
                .ifPresent(last -> addChanges(
                        json.putObject("lastChange")
                                .put("time", last.time().toString())
                                .put("approved", last.approved())
                                .putArray("changes"),
                        last.changes()));
        status.roles().forEach(json.putArray("roles")::add);
        ProblemCodec.putAll(json, status.problems());
        ArrayNode keys = json.putArray("owned");
        status.owned()
                .forEach((key, entry) -> keys.add(PlanJson.json(key, entry.value())
                        .put("previous", entry.previous())
                        .put("rule", entry.rule())
                        .put("instance", entry.installation())));
        return json;
    }

    /** The member {@code state} has only these four words. Further members tell the rest, such as a wait or a pause. */
    private NodeVerdict state() {
        if (!status.isAttended()) {
            return NodeVerdict.NO_AGENT;
        }
        if (status.hasTrouble()) {
            return NodeVerdict.PROBLEM;
        }
        return status.gated() ? NodeVerdict.GATED : NodeVerdict.RIGHT;
    }

    private static void addChanges(ArrayNode list, List<Change> changes) {
        changes.forEach(change -> list.add(PlanJson.json(change).put("cause", change.cause())));
    }
}
