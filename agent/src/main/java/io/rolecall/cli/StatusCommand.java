package io.rolecall.cli;

import io.rolecall.cli.output.ProgressLine;
import io.rolecall.cli.report.StatusReport;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations.Installation;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.Nodes;
import io.rolecall.preview.FleetPlanner;
import io.rolecall.preview.Unmanaged;
import io.rolecall.preview.facts.RemoteFacts;
import io.rolecall.status.NodeStatus;
import io.rolecall.status.StatusScope;
import io.rolecall.support.Clocks;
import io.rolecall.support.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

final class StatusCommand extends Subcommand {
    private final Supplier<Optional<String>> node =
            flags.argument("NODE", "One node, with its keys and all of its problems. Default: every node.");
    private final Supplier<String> selector = flags.selector();
    private final BooleanSupplier exitCode = flags.toggle(
            "--exit-code",
            "Exit with 1 if any node that Rolecall serves is not right. One that is waiting or held is not.");
    private final Supplier<String> format = flags.output("text", "json");
    private final InstallationOption installation =
            new InstallationOption(flags, terminal, "the installed one with --installed, and otherwise all of them");
    private final CommonOptions common = new CommonOptions(flags, terminal);
    private final RulesOption rules = new RulesOption(flags, common);

    StatusCommand(Terminal terminal) {
        super(
                terminal,
                "status",
                "Show each node's roles, gate and problems, what is waiting, held or paused, and where no agent or controller is at work.",
                "rolecall status",
                "rolecall status --installed --exit-code",
                "rolecall status ip-10-0-1-5 -o json");
    }

    @Override
    public Integer call() throws IOException {
        boolean json = format.get().equals("json");
        String only = node.get().or(common::nodeFlag).orElse(null);
        if (only != null && !selector.get().isEmpty()) {
            throw new UsageException("give either a node's name or -l, not both");
        }
        RulesFile given = rules.load();
        try (ApiServer cluster = common.cluster()) {
            StatusScope scope = StatusScope.read(
                    cluster,
                    installed -> gate(given, installed),
                    installation.named().isPresent() ? installation.named() : rules.installedName(),
                    rules.installation(),
                    name -> only == null || only.equals(name),
                    printer::say);
            StatusReport report = new StatusReport(printer, json);
            if (only == null) {
                new Nodes(cluster).forEach(selector.get(), document -> report.add(NodeStatus.of(document, scope)));
                report.endWithSummary();
            } else {
                NodeDocument document = CommonOptions.fetchEvenIfUnreadable(cluster, only);
                NodeStatus status = NodeStatus.of(document, scope);
                report.addWithDetails(
                        status,
                        () -> status.unserved().isPresent()
                                ? Optional.empty()
                                : unmanaged(document.state(), given, scope));
            }
            return exitCode.getAsBoolean() && report.needsAttention() ? Cli.FAILED : Cli.DONE;
        }
    }

    /** The installation whose rules count: the only one that is asked about, unless other rules are given. */
    private Optional<Installation> sourceOfRules(List<Installation> installed) {
        return installed.stream()
                .findFirst()
                .filter(_ -> installed.size() == 1 && common.rulesPath().isEmpty());
    }

    private static RulesFile rulesOf(Optional<Installation> source, RulesFile given) throws IOException {
        return source.isPresent() ? RulesOption.installedIn(source.get()) : given;
    }

    private Gate gate(RulesFile given, List<Installation> installed) {
        try {
            return rulesOf(sourceOfRules(installed), given).rules().gate();
        } catch (IOException | UsageException e) {
            printer.say("the installed rules cannot be read, so the gate is taken to be the usual one");
            return given.rules().gate();
        }
    }

    /** The cloud is asked only if the answer depends on it. */
    private Optional<Unmanaged> unmanaged(NodeState state, RulesFile given, StatusScope scope) {
        if (scope.installed().size() > 1 && common.rulesPath().isEmpty()) {
            printer.say("to see the keys that no rule asks for, choose one of the installations with --instance");
            return Optional.empty();
        }
        try {
            Optional<Installation> source = sourceOfRules(scope.installed());
            RulesFile file = rulesOf(source, given);
            String name = source.map(Installation::instance).orElseGet(() -> installation.ownOrOnly(state));
            try (Clouds clouds = new Clouds(file.cloud(), environment, Clocks.system());
                    ProgressLine progress = new ProgressLine(printer)) {
                FleetPlanner planner =
                        FleetPlanner.of(file, _ -> name, scope.coverage(), clouds, RemoteFacts.UNKNOWN, progress);
                Unmanaged blind = Unmanaged.of(file.rules(), planner.plan(state));
                try {
                    return Optional.of(
                            blind.doubtful().isEmpty()
                                    ? blind
                                    : Unmanaged.of(
                                            file.rules(),
                                            planner.withSource(RemoteFacts.fromApi(clouds, progress))
                                                    .plan(state)));
                } catch (CloudException e) {
                    return Optional.of(blind);
                }
            }
        } catch (IOException | UsageException e) {
            printer.say("cannot tell which keys no rule asks for: " + e.getMessage());
            return Optional.empty();
        }
    }
}
