package io.rolecall.command.status;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.JsonList;
import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Table;
import io.rolecall.cli.preview.PlanJson;
import io.rolecall.cli.preview.PlanText;
import io.rolecall.cli.preview.UnmanagedKeys;
import io.rolecall.core.Text;
import io.rolecall.core.node.Roles;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** The output of {@code status}. It keeps no more of a node than its row, and for JSON not even that, so that any number fit. */
final class StatusReport {
    private static final int NOTE_WIDTH = 200;

    private final Printer printer;
    private final boolean json;
    private final JsonList list;
    private final Table table = new Table("NAME", "STATE", "ROLES", "GATE", "NOTE");
    private final Map<NodeVerdict, Integer> counts = new EnumMap<>(NodeVerdict.class);
    private final Map<String, Integer> nodesByRole = new TreeMap<>();
    private int withNoRole;
    private int total;
    private boolean needsAttention;
    private boolean dryRun;

    StatusReport(Printer printer, boolean json) {
        this.printer = printer;
        this.json = json;
        list = new JsonList(printer, "nodes");
    }

    void add(NodeStatus status) {
        add(status, _ -> {});
    }

    private void add(NodeStatus status, Consumer<ObjectNode> moreMembers) {
        total++;
        NodeStatusText text = new NodeStatusText(status);
        counts.merge(status.verdict(), 1, Integer::sum);
        status.roles().forEach(role -> nodesByRole.merge(role, 1, Integer::sum));
        withNoRole += status.roles().isEmpty() ? 1 : 0;
        needsAttention |= status.needsAttention();
        dryRun |= status.dryRun();
        if (json) {
            ObjectNode entry = text.json();
            moreMembers.accept(entry);
            list.add(entry);
        } else {
            table.add(
                    text.style(),
                    status.name(),
                    status.verdict().word(),
                    status.roles().isEmpty()
                            ? Roles.NONE
                            : Text.abbreviate(String.join(",", status.roles()), NOTE_WIDTH),
                    status.gated() ? "gated" : "lifted",
                    Text.abbreviate(text.note(), NOTE_WIDTH));
        }
    }

    /** A selector that matches nothing shows no node to be right. */
    boolean needsAttention() {
        return needsAttention || total == 0;
    }

    /** The summary goes to standard error, so that every line of the output is a row of the table. */
    void endWithSummary() {
        end();
        if (!json) {
            printer.aside(Text.count(total, "node") + (total == 0 ? "" : ": ")
                    + counts.entrySet().stream()
                            .map(each -> each.getValue() + " " + each.getKey().word())
                            .collect(joining(", "))
                    + ".");
            if (counts.containsKey(NodeVerdict.HELD)) {
                printer.say(
                        "to see all that is held, and the pods that it would affect, run: rolecall approve --all --dry-run");
            }
            if (total > 0) {
                printer.aside("Roles: " + describeRoles() + ".");
            }
        }
    }

    /** A pool that is replaced from a wrong template is right on every node, so only these numbers show that a role has gone. */
    private String describeRoles() {
        List<String> parts = new ArrayList<>();
        nodesByRole.forEach((role, nodes) -> parts.add(nodes + " " + role));
        if (withNoRole > 0) {
            parts.add(withNoRole + " with no role");
        }
        return String.join(", ", parts);
    }

    /** The whole report on one node. {@code unmanaged} may have to ask the cloud, so people are shown the rest first. */
    void addWithDetails(NodeStatus status, Supplier<Optional<UnmanagedKeys>> unmanaged) {
        add(
                status,
                entry -> unmanaged.get().ifPresent(found -> {
                    PlanJson.putKeys(entry, "unmanaged", found.keys());
                    PlanJson.putKeys(entry, "maybeUnmanaged", found.doubtful());
                }));
        end();
        if (!json) {
            printer.section("Set by Rolecall", new NodeStatusText(status).describeOwned());
            printer.section("Last change", new NodeStatusText(status).describeLastChange());
            printer.section("Waiting", new NodeStatusText(status).describeWaiting());
            printer.section(
                    "Problems",
                    status.problems().stream().map(NodeStatusText::describe).toList());
            unmanaged.get().ifPresent(found -> {
                printer.section(PlanText.UNMANAGED, PlanText.describeKeys(found.keys()));
                printer.section(
                        "Rolecall did not set these, and whether a rule asks for them cannot be told from here; rolecall plan says why",
                        PlanText.describeKeys(found.doubtful()));
            });
        }
    }

    private void end() {
        if (json) {
            ObjectNode rest = Json.object();
            ObjectNode totals = rest.putObject("summary").put("nodes", total);
            ObjectNode states = totals.putObject("states");
            counts.forEach((verdict, count) -> states.put(verdict.word(), count));
            nodesByRole.forEach(totals.putObject("roles")::put);
            list.end(rest);
        } else {
            table.print(printer);
        }
        if (dryRun) {
            printer.say(
                    "Rolecall runs with dryRun, so it writes nothing and status cannot tell whether a node is right; see what would change with: rolecall plan --all --installed");
        }
    }
}
