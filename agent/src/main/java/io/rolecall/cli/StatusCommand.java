package io.rolecall.cli;

import io.rolecall.core.Text;
import io.rolecall.core.rules.Gate;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Pods;
import io.rolecall.support.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class StatusCommand extends Subcommand {
    private static final int NOTE_WIDTH = 200;

    private final Supplier<Optional<String>> node =
            flags.argument("NODE", "One node, with its keys and all of its problems. Default: every node.");
    private final Supplier<String> format = flags.output("text", "json");
    private final InstanceOption instance = new InstanceOption(flags, terminal, "all of them");
    private final CommonOptions common = new CommonOptions(flags, terminal);

    StatusCommand(Terminal terminal) {
        super(
                terminal,
                "status",
                "Show each node's roles, gate and problems, and where no agent runs.",
                "rolecall status",
                "rolecall status ip-10-0-1-5 -o json");
    }

    @Override
    public Integer call() throws IOException {
        Gate gate = common.rules().rules().gate();
        boolean json = format.get().equals("json");
        String only = node.get().or(common::nodeFlag).orElse(null);
        try (ApiServer cluster = common.cluster()) {
            Map<String, Pods.AgentPod> pods = agentPods(cluster);
            if (only != null) {
                NodeStatus status = NodeStatus.of(CommonOptions.fetch(cluster, only), gate, pods, instance.named());
                print(json, each -> each.accept(status));
                if (!json) {
                    terminal.section("Set by Rolecall", status.describeOwned());
                    terminal.section(
                            "Problems",
                            status.problems().stream().map(NodeStatus::describe).toList());
                }
            } else {
                print(
                        json,
                        each -> new Nodes(cluster)
                                .forEach(document ->
                                        each.accept(NodeStatus.of(document, gate, pods, instance.named()))));
            }
        }
        return Cli.DONE;
    }

    private interface Rows {
        void forEach(Consumer<NodeStatus> action) throws ApiException;
    }

    /** Keeps no more of a node than its row, and for JSON not even that, so that any number of them fit. */
    private void print(boolean json, Rows rows) throws ApiException {
        if (json) {
            AtomicBoolean first = new AtomicBoolean(true);
            rows.forEach(status -> terminal.out()
                    .print((first.getAndSet(false) ? "{\"nodes\": [\n" : ",\n") + Json.write(status.json())));
            terminal.out().println(first.get() ? "{\"nodes\": []}" : "\n]}");
            return;
        }
        Table table = new Table("NAME", "STATE", "ROLES", "GATE", "NOTE");
        rows.forEach(status -> table.add(
                status.state().style,
                status.name(),
                status.state().word,
                status.roles().isEmpty() ? "<none>" : Text.abbreviate(String.join(",", status.roles()), NOTE_WIDTH),
                status.gated() ? "gated" : "lifted",
                Text.abbreviate(status.note(), NOTE_WIDTH)));
        table.print(terminal);
    }

    private Map<String, Pods.AgentPod> agentPods(ApiServer cluster) throws ApiException {
        try {
            Map<String, Pods.AgentPod> pods = new Pods(cluster).agents(instance.named());
            if (pods.isEmpty()) {
                terminal.say(
                        "there is no agent's pod in this cluster, so only the state annotation tells where an agent has been");
            }
            return pods;
        } catch (ApiException e) {
            if (e.status() != 403) {
                throw e;
            }
            terminal.say(
                    "these credentials may not list pods, so only the state annotation tells where an agent has been");
            return Map.of();
        }
    }
}
