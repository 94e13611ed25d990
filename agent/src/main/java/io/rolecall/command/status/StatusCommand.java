package io.rolecall.command.status;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.InstallationName;
import io.rolecall.cli.OutputFormat;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.SelectorOption;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.preview.FleetPlanner;
import io.rolecall.cli.preview.UnmanagedKeys;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.PodTrouble;
import io.rolecall.cluster.Surveyor;
import io.rolecall.config.RulesFile;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Gate;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.Nodes;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Show each node's roles, gate and problems, what is waiting, held or paused, and where no agent or controller is at work.",
        footer = {
            "  rolecall status",
            "  rolecall status --installed --exit-code",
            "  rolecall status ip-10-0-1-5 -o json"
        })
public final class StatusCommand extends Subcommand {
    @Parameters(
            paramLabel = "NODE",
            arity = "0..1",
            description = "One node, with its keys and all of its problems. Default: every node.")
    Optional<String> node = Optional.empty();

    @Mixin
    final SelectorOption nodes = new SelectorOption();

    @Option(
            names = "--exit-code",
            description =
                    "Exit with 1 if any node that Rolecall serves is not right. One that is waiting or held is not.")
    boolean exitCode;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "Default: text.")
    OutputFormat format = OutputFormat.TEXT;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            converter = InstallationName.class,
            description = InstallationName.HELP + "the installed one with --installed, and otherwise all of them.")
    Optional<String> instance = Optional.empty();

    @Mixin
    final RulesOptions rules = new RulesOptions(session);

    public StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        Optional<String> only = node.or(session::nodeFlag);
        if (only.isPresent() && !nodes.selector().isEmpty()) {
            throw new UsageException("give either a node's name or -l, not both");
        }
        RulesFile given = rules.load();
        StatusJudge judge = survey(given, only);
        judge.survey().caveats().forEach(printer::say);
        StatusReport report = new StatusReport(printer, format == OutputFormat.JSON);
        if (only.isEmpty()) {
            new Nodes(session.cluster())
                    .forEach(nodes.selector(), PageSize.SMALL, document -> report.add(judge.judge(document)));
            report.endWithSummary();
        } else {
            NodeDocument document = session.fetchNodeEvenIfUnreadable(only.get());
            NodeStatus status = judge.judge(document);
            report.addWithDetails(
                    status,
                    () -> status.unserved().isPresent()
                            ? Optional.empty()
                            : unmanaged(document.state(), given, judge.survey()));
        }
        return ExitCode.doneIf(!exitCode || !report.needsAttention());
    }

    /** Reads all but the Nodes. A dry run leaves no record on a Node, so then its pods' logs are read too. */
    private StatusJudge survey(RulesFile given, Optional<String> only) throws IOException {
        Surveyor surveyor = new Surveyor(session.cluster());
        ClusterSurvey survey = surveyor.awaitReports(
                surveyor.withVersions(surveyor.survey(rules.installationName(instance), rules.installation())));
        List<Installation> installed = survey.installations();
        Optional<PodTrouble> trouble = installed.size() == 1 && survey.isDryRun()
                ? surveyor.podTrouble(
                        survey,
                        installed.getFirst(),
                        name -> only.map(name::equals).orElse(true))
                : Optional.empty();
        return new StatusJudge(
                survey,
                gate(given, installed),
                trouble.map(PodTrouble::byNode).orElse(_ -> Optional.empty()),
                InstantSource.system().instant());
    }

    /** The installation whose rules count: the only one that is asked about, unless other rules are given. */
    private Optional<Installation> sourceOfRules(List<Installation> installed) {
        return installed.size() == 1 && rules.path().isEmpty() ? Optional.of(installed.getFirst()) : Optional.empty();
    }

    private static RulesFile rulesOf(Optional<Installation> source, RulesFile given) throws IOException {
        return source.isPresent() ? RulesOptions.installedIn(source.get()) : given;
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
    private Optional<UnmanagedKeys> unmanaged(NodeState state, RulesFile given, ClusterSurvey survey) {
        if (survey.installations().size() > 1 && rules.path().isEmpty()) {
            printer.say("to see the keys that no rule asks for, choose one of the installations with --instance");
            return Optional.empty();
        }
        try {
            Optional<Installation> source = sourceOfRules(survey.installations());
            RulesFile file = rulesOf(source, given);
            String name = source.map(Installation::name)
                    .or(() -> InstallationName.orThePods(instance, session.environment()))
                    .orElseGet(() -> InstallationName.likeliestOn(state));
            Clouds clouds = session.clouds(file);
            FleetPlanner planner =
                    FleetPlanner.of(file, _ -> name, survey.coverage(), clouds, RemoteFacts.UNKNOWN, printer);
            UnmanagedKeys blind = UnmanagedKeys.of(file.rules(), planner.plan(state));
            try {
                return Optional.of(
                        blind.doubtful().isEmpty()
                                ? blind
                                : UnmanagedKeys.of(
                                        file.rules(),
                                        planner.withSource(RemoteFacts.fromApi(clouds, printer))
                                                .plan(state)));
            } catch (CloudException e) {
                return Optional.of(blind);
            }
        } catch (IOException | UsageException e) {
            printer.say("cannot tell which keys no rule asks for: " + e.getMessage());
            return Optional.empty();
        }
    }
}
