package io.rolecall.command.plan;

import static java.util.Objects.requireNonNull;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.FleetOptions;
import io.rolecall.cli.InstallationName;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.facts.LocalFacts;
import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.facts.Snapshot;
import io.rolecall.cli.preview.FleetPlan;
import io.rolecall.cli.preview.FleetPlanText;
import io.rolecall.cli.preview.FleetPlanner;
import io.rolecall.cli.preview.NearMiss;
import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cli.preview.PlanForecast;
import io.rolecall.cli.preview.PlanJson;
import io.rolecall.cli.preview.PlanText;
import io.rolecall.cli.preview.PodAssessor;
import io.rolecall.cli.preview.PodImpact;
import io.rolecall.cli.preview.RoleValues;
import io.rolecall.cli.preview.SafetyText;
import io.rolecall.cli.preview.StrandedWorkloads;
import io.rolecall.cli.preview.UnmanagedKeys;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.Coverage;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.ListedNodes;
import io.rolecall.cluster.Surveyor;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.process.UsageException;
import io.rolecall.time.Clocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description =
                "Show what the rules would change on a node or on all of them, and why. It only reads. With --all it asks the cloud's API with your credentials. With --tag or --metadata no cloud is asked, and no cluster either unless --node names a Node in one.",
        footer = {
            "  rolecall plan --tag node-role=worker",
            "  rolecall plan --all --values values.yaml --exit-code",
            "  rolecall plan --node-file node.yaml --tag node-role=gpu -o json",
            "  rolecall plan --all --config rolecall.yaml -o autoscaler-tags"
        })
public final class PlanCommand extends Subcommand {
    enum Format {
        TEXT,
        JSON,
        AUTOSCALER_TAGS;

        @Override
        public String toString() {
            return Text.lowerAscii(name()).replace('_', '-');
        }
    }

    @Mixin
    final FleetOptions fleet = new FleetOptions(session);

    @Option(
            names = "--facts",
            paramLabel = "FILE",
            description = "A snapshot from facts --all -o json, so that no cloud is asked.")
    Optional<Path> snapshot = Optional.empty();

    @Option(names = "--exit-code", description = "Exit with 4 if anything would change, and no rule is undecided.")
    boolean exitCode;

    @Option(
            names = "--verify",
            description =
                    "Bind each Node to its instance first, as the controller does. An installed controller's rules imply it, and so do values that have mode: controller.")
    boolean verify;

    @Mixin
    final GivenFacts given = new GivenFacts(session);

    @Option(names = "--node-file", paramLabel = "FILE", description = "A Node as kubectl prints it, in YAML or JSON.")
    Optional<Path> nodeFile = Optional.empty();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json|autoscaler-tags",
            description = "Default: text.")
    Format format = Format.TEXT;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            converter = InstallationName.class,
            description = InstallationName.HELP
                    + "the installed one, then ROLECALL_INSTANCE, then the only one on the Node, then rolecall.")
    Optional<String> instance = Optional.empty();

    @Mixin
    final RulesOptions rules = new RulesOptions(session);

    public PlanCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        boolean all = fleet.isChosen();
        checkFlags(all);
        RulesFile file = rules.loadNotingBuiltIn();
        Optional<String> installation =
                InstallationName.orThePods(rules.installationName(instance), session.environment());
        Coverage coverage = coverage(file, all);

        Clouds clouds = session.clouds(file);
        FleetPlanner planner = FleetPlanner.of(
                file,
                node -> installation.orElseGet(() -> InstallationName.likeliestOn(node)),
                verify ? coverage.asController() : coverage,
                clouds,
                snapshot.<RemoteFacts>map(path -> new Snapshot(
                                path,
                                file.cloud(),
                                cloud -> file.tagsRead().on(cloud).or(NearMiss.resemblingATagOf(file.rules()))))
                        .orElseGet(() -> RemoteFacts.fromApi(clouds, printer)),
                printer);
        if (all && format == Format.AUTOSCALER_TAGS) {
            return printMissingTags(file, planner);
        }
        List<NodePlan> plans =
                all ? planFleet(file, planner, installation.isPresent()) : List.of(planOne(file, planner));
        if (fleet.leftOutANode() || plans.stream().anyMatch(plan -> plan.plan().isBlockedByUndecidedRule())) {
            return ExitCode.FAILED;
        }
        return exitCode
                        && plans.stream()
                                .anyMatch(plan -> !plan.plan().changes().isEmpty())
                ? ExitCode.WOULD_CHANGE
                : ExitCode.DONE;
    }

    /** Whom the installation serves, or else whom the one that these rules are for would. */
    private Coverage coverage(RulesFile file, boolean all) throws IOException {
        Optional<Installation> target = rules.installation();
        if (target.isPresent()) {
            return new Surveyor(session.cluster()).coverage(target.get());
        }
        Optional<String> selector = file.controller().chosenSelector();
        if (selector.isEmpty()) {
            return Coverage.AGENTS;
        }
        // A plan for one node may have no cluster in which to try the selector.
        return all
                ? new Surveyor(session.cluster()).coverageOfController(selector.get())
                : Coverage.AGENTS.asController();
    }

    private void checkFlags(boolean all) {
        if (all && (given.areGiven() || nodeFile.isPresent())) {
            throw new UsageException(
                    "--tag, --metadata and --node-file are for one node; leave out --all and -l, or use --facts");
        }
        if (verify
                && (given.areGiven()
                        || (!all && nodeFile.isEmpty() && session.nodeName().isEmpty()))) {
            throw new UsageException(
                    "--verify checks real Nodes against their instances; use it with --all or --node, and without --tag or --metadata");
        }
        if (snapshot.isPresent() && given.areGiven()) {
            throw new UsageException("give either --facts or --tag and --metadata, not both");
        }
        if (snapshot.isPresent()
                && !all
                && nodeFile.isEmpty()
                && session.nodeName().isEmpty()) {
            throw new UsageException("--facts holds the facts of many Nodes; add --all, or name one with --node");
        }
    }

    private List<NodePlan> planFleet(RulesFile file, FleetPlanner planner, boolean namesInstallation)
            throws IOException {
        ApiServer cluster = session.cluster();
        ListedNodes chosen = fleet.list();
        Set<String> recorded = InstallationName.recordedOn(chosen.nodes());
        if (!namesInstallation && recorded.size() > 1) {
            printer.say("warning: several installations of Rolecall have keys on these Nodes ("
                    + String.join(", ", recorded)
                    + "), so removals may be missed or wrong; say whose rules these are with --instance");
        }
        List<NodePlan> plans = planner.planServed(chosen.nodes());
        Optional<ListedNodes> whole = fleet.ifWhole(chosen);
        PodImpact pods = new PodAssessor(cluster, planner).assess(plans, whole);
        List<NodeState> unserved = chosen.without(NodePlan.names(plans));
        FleetPlan result = new FleetPlan(
                file.rules(),
                plans,
                unserved,
                pods,
                StrandedWorkloads.find(cluster, planner, plans, whole),
                RoleValues.remarks(plans, whole, cluster),
                PlanForecast.of(
                        planner.rules(),
                        plans,
                        () -> Optional.of(
                                whole.isPresent()
                                        ? unserved
                                        : ListedNodes.othersInCluster(cluster, NodePlan.names(plans))),
                        planner.now()),
                whole.isPresent());
        if (format == Format.JSON) {
            PlanJson.print(result, printer);
        } else {
            new FleetPlanText(result, printer).print();
        }
        return plans;
    }

    private int printMissingTags(RulesFile file, FleetPlanner planner) throws IOException {
        List<NodePlan> plans = planner.planServed(fleet.list().nodes());
        CloudSettings settings = AutoscalerTags.withGroupTags(file.cloud());
        try (Clouds clouds = new Clouds(settings, session.environment(), Clocks.system())) {
            RemoteFacts source = snapshot.isPresent()
                    ? new Snapshot(snapshot.get(), settings, _ -> _ -> true)
                    : RemoteFacts.fromApi(clouds, printer);
            return ExitCode.doneIf(
                    new AutoscalerTags(printer).printMissing(plans, clouds, source) && !fleet.leftOutANode());
        }
    }

    private NodePlan planOne(RulesFile file, FleetPlanner planner) throws IOException {
        Optional<String> name = session.nodeName();
        ApiServer cluster = cluster(name).orElse(null);
        NodeState node = nodeFile.isPresent()
                ? NodeFile.load(nodeFile.orElseThrow(), name)
                : cluster != null
                        ? session.fetchNode(name.orElseThrow()).state()
                        : NodeState.blank(name.orElse("new-node"), planner.now());
        planner.coverage()
                .whyNotServed(node)
                .ifPresent(why -> printer.say(
                        "Rolecall does not serve this node, since " + why + "; this is what it would do if it did"));
        RuleSet ruleSet = planner.rules().apply(node);
        Optional<Facts> atHand = factsAtHand(file, ruleSet, node, planner);
        NodePlan plan = atHand.isPresent()
                ? new NodePlan(node, atHand.get(), Planner.plan(ruleSet, atHand.get(), node, planner.now()))
                : planner.plan(node);
        if (format == Format.AUTOSCALER_TAGS) {
            new AutoscalerTags(printer).print(plan.plan(), plan.facts());
            return plan;
        }
        // A plan that has asked no cloud's API about its own node asks none about the others.
        PodImpact pods = cluster == null
                ? PodAssessor.offline(plan)
                : new PodAssessor(cluster, atHand.isPresent() ? planner.withSource(RemoteFacts.UNKNOWN) : planner)
                        .assess(List.of(plan), Optional.empty());
        List<String> remarks = cluster == null
                ? List.of()
                : RoleValues.remarks(List.of(plan), Optional.empty(), cluster).getOrDefault(node.name(), List.of());
        UnmanagedKeys unmanaged = UnmanagedKeys.of(ruleSet, plan);
        PlanForecast.OtherNodes others = () -> cluster == null
                ? Optional.empty()
                : ApiServer.unlessForbidden(() -> ListedNodes.othersInCluster(cluster, Set.of(node.name())));
        PlanForecast forecast = requireNonNull(PlanForecast.of(planner.rules(), List.of(plan), others, planner.now())
                .get(node.name()));
        if (format == Format.JSON) {
            printer.line(Json.pretty(PlanJson.of(plan, forecast, pods, unmanaged, remarks)));
        } else {
            new PlanText(plan.plan(), plan.facts(), node, printer)
                    .print(pods, new SafetyText(ruleSet, printer), forecast, unmanaged, remarks);
        }
        return plan;
    }

    /** The facts from the command line or from this machine. It is empty for a Node that is another machine. */
    private Optional<Facts> factsAtHand(RulesFile file, RuleSet ruleSet, NodeState node, FleetPlanner planner)
            throws IOException {
        if (given.areGiven()) {
            return Optional.of(given.facts(file, node, format == Format.AUTOSCALER_TAGS));
        }
        LocalFacts local = new LocalFacts(planner.clouds(), session.environment());
        boolean named = nodeFile.isPresent() || session.nodeName().isPresent();
        if (snapshot.isPresent() || (named && (planner.verifier().isPresent() || !local.isThisMachine(node)))) {
            return Optional.empty();
        }
        return Optional.of(local.read(
                node::providerId,
                cloud -> TagSelection.of(ruleSet, cloud).or(NearMiss.resemblingATagOf(ruleSet)),
                known -> Needs.of(ruleSet, known, node)));
    }

    private Optional<ApiServer> cluster(Optional<String> name) {
        if (nodeFile.isPresent()
                || name.isEmpty()
                || (given.areGiven() && session.nodeFlag().isEmpty())) {
            return Optional.empty();
        }
        if (!given.areGiven()) {
            return Optional.of(session.cluster());
        }
        Optional<ApiServer> cluster = session.clusterIfAny();
        if (cluster.isEmpty()) {
            printer.say("no cluster is configured, so this is the plan for a new Node named " + name.get());
        }
        return cluster;
    }
}
