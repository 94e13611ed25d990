package io.rolecall.cli;

import static java.util.Objects.requireNonNull;

import io.rolecall.cli.output.ProgressLine;
import io.rolecall.cli.report.AutoscalerTags;
import io.rolecall.cli.report.FleetPlanText;
import io.rolecall.cli.report.PlanJson;
import io.rolecall.cli.report.PlanText;
import io.rolecall.cli.report.SafetyText;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.fleet.Coverage;
import io.rolecall.fleet.Forbidden;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations.Installation;
import io.rolecall.preview.Fleet;
import io.rolecall.preview.FleetPlan;
import io.rolecall.preview.FleetPlanner;
import io.rolecall.preview.NearMiss;
import io.rolecall.preview.NodeFile;
import io.rolecall.preview.NodePlan;
import io.rolecall.preview.Outlook;
import io.rolecall.preview.PodAssessor;
import io.rolecall.preview.PodImpact;
import io.rolecall.preview.RoleValues;
import io.rolecall.preview.Unmanaged;
import io.rolecall.preview.facts.LocalFacts;
import io.rolecall.preview.facts.RemoteFacts;
import io.rolecall.preview.facts.Snapshot;
import io.rolecall.support.Clocks;
import io.rolecall.support.Json;
import io.rolecall.support.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

final class PlanCommand extends Subcommand {
    private static final String AUTOSCALER_TAGS = "autoscaler-tags";

    private final ProgressLine progress = new ProgressLine(printer);
    private final FleetOptions fleet =
            new FleetOptions(flags, "Every Node, with facts from the cloud's API, read with your credentials.");
    private final Supplier<Optional<Path>> snapshot =
            flags.file("--facts", "A snapshot from facts --all -o json, so that no cloud is asked.");
    private final BooleanSupplier exitCode =
            flags.toggle("--exit-code", "Exit with 4 if anything would change, and no rule is undecided.");
    private final BooleanSupplier verify = flags.toggle(
            "--verify",
            "Bind each Node to its instance first, as the controller does. An installed controller's rules imply it, and so do values that have mode: controller.");
    private final GivenFacts given = new GivenFacts(flags, terminal);
    private final Supplier<Optional<Path>> nodeFile =
            flags.file("--node-file", "A Node as kubectl prints it, in YAML or JSON.");
    private final Supplier<String> format = flags.output("text", "json", AUTOSCALER_TAGS);
    private final InstallationOption installation = new InstallationOption(
            flags, terminal, "the installed one, then ROLECALL_INSTANCE, then the only one on the Node, then rolecall");
    private final CommonOptions common = new CommonOptions(flags, terminal);
    private final RulesOption rules = new RulesOption(flags, common);

    PlanCommand(Terminal terminal) {
        super(
                terminal,
                "plan",
                "Show what the rules would change on a node or on all of them, and why. It only reads. With --tag or --metadata no cloud is asked, and no cluster either unless --node names a Node in one.",
                "rolecall plan --tag node-role=worker",
                "rolecall plan --all --values values.yaml --exit-code",
                "rolecall plan --node-file node.yaml --tag node-role=gpu -o json",
                "rolecall plan --tag node-role=gpu --metadata cloud=aws -o autoscaler-tags");
    }

    @Override
    public Integer call() throws IOException {
        boolean all = fleet.isChosen(common);
        checkFlags(all, format.get());
        RulesFile file = rules.loadToTry(printer);
        Optional<String> installed =
                rules.installedName().filter(_ -> installation.named().isEmpty());
        Coverage coverage = coverage(file, all);

        try (Clouds clouds = new Clouds(file.cloud(), environment, Clocks.system());
                progress) {
            FleetPlanner planner = FleetPlanner.of(
                    file,
                    node -> installed.orElseGet(() -> installation.ownOrOnly(node)),
                    verify.getAsBoolean() ? coverage.asController() : coverage,
                    clouds,
                    snapshot.get()
                            .<RemoteFacts>map(path -> new Snapshot(
                                    path,
                                    file.cloud(),
                                    cloud -> file.tagsRead().on(cloud).or(NearMiss.resemblingATagOf(file.rules()))))
                            .orElseGet(() -> RemoteFacts.fromApi(clouds, progress)),
                    progress);
            List<NodePlan> plans = all ? planFleet(file, planner) : List.of(planOne(file, planner));
            if (fleet.leftOutANode()
                    || plans.stream().anyMatch(plan -> plan.plan().isHeld())) {
                return Cli.FAILED;
            }
            return exitCode.getAsBoolean()
                            && plans.stream()
                                    .anyMatch(plan -> !plan.plan().changes().isEmpty())
                    ? Cli.WOULD_CHANGE
                    : Cli.DONE;
        }
    }

    /** Whom the installation serves, or else whom the one that these rules are for would. */
    private Coverage coverage(RulesFile file, boolean all) throws IOException {
        Optional<Installation> target = rules.installation();
        if (target.isPresent()) {
            return Coverage.of(List.of(target.get()), common.cluster());
        }
        Optional<String> selector = file.controller().chosenSelector();
        if (selector.isEmpty()) {
            return Coverage.AGENTS;
        }
        // A plan for one node may have no cluster in which to try the selector.
        return all ? Coverage.ofController(selector.get(), common.cluster()) : Coverage.AGENTS.asController();
    }

    private void checkFlags(boolean all, String output) {
        if (all && (given.areGiven() || nodeFile.get().isPresent() || output.equals(AUTOSCALER_TAGS))) {
            throw new UsageException(
                    "--tag, --metadata, --node-file and -o autoscaler-tags are for one node; leave out --all and -l, or use --facts");
        }
        if (verify.getAsBoolean()
                && (given.areGiven()
                        || (!all
                                && nodeFile.get().isEmpty()
                                && common.nodeName().isEmpty()))) {
            throw new UsageException(
                    "--verify checks real Nodes against their instances; use it with --all or --node, and without --tag or --metadata");
        }
        if (snapshot.get().isPresent() && given.areGiven()) {
            throw new UsageException("give either --facts or --tag and --metadata, not both");
        }
        if (snapshot.get().isPresent()
                && !all
                && nodeFile.get().isEmpty()
                && common.nodeName().isEmpty()) {
            throw new UsageException("--facts holds the facts of many Nodes; add --all, or name one with --node");
        }
    }

    private List<NodePlan> planFleet(RulesFile file, FleetPlanner planner) throws IOException {
        try (ApiServer cluster = common.cluster()) {
            Fleet chosen = fleet.list(cluster, progress, printer);
            if (rules.installation().isEmpty()) {
                installation.doubtAbout(chosen.nodes()).ifPresent(doubt -> {
                    progress.close();
                    printer.say(doubt);
                });
            }
            List<NodePlan> plans = planner.planServed(chosen.nodes());
            Optional<Fleet> whole =
                    Optional.of(chosen).filter(_ -> fleet.selector().isEmpty());
            PodImpact pods = new PodAssessor(cluster, planner).assess(plans, whole);
            List<NodeState> unserved = chosen.without(plans);
            FleetPlan result = new FleetPlan(
                    file.rules(),
                    plans,
                    unserved,
                    pods,
                    RoleValues.remarks(plans, whole, cluster),
                    Outlook.of(
                            planner.rules(),
                            plans,
                            () -> Optional.of(whole.isPresent() ? unserved : Fleet.othersInCluster(cluster, plans)),
                            planner.now()),
                    whole.isPresent());
            progress.close();
            if (format.get().equals("json")) {
                PlanJson.print(result, printer);
            } else {
                new FleetPlanText(result, printer).print();
            }
            return plans;
        }
    }

    private NodePlan planOne(RulesFile file, FleetPlanner planner) throws IOException {
        Optional<String> name = common.nodeName();
        try (ApiServer cluster = cluster(name).orElse(null)) {
            NodeState node = nodeFile.get().isPresent()
                    ? NodeFile.load(nodeFile.get().orElseThrow(), name)
                    : cluster != null
                            ? CommonOptions.fetch(cluster, name.orElseThrow()).state()
                            : NodeState.blank(name.orElse("new-node"), planner.now());
            planner.coverage()
                    .whyNotServed(node)
                    .ifPresent(why -> printer.say("Rolecall does not serve this node, since " + why
                            + "; this is what it would do if it did"));
            RuleSet ruleSet = planner.rules().apply(node);
            Optional<Facts> atHand = factsAtHand(file, ruleSet, node, planner);
            NodePlan plan = atHand.isPresent()
                    ? new NodePlan(node, atHand.get(), Planner.plan(ruleSet, atHand.get(), node, planner.now()))
                    : planner.plan(node);
            if (format.get().equals(AUTOSCALER_TAGS)) {
                progress.close();
                AutoscalerTags.print(plan.plan(), plan.facts(), printer);
                return plan;
            }
            // A plan that has asked no cloud's API about its own node asks none about the others.
            PodImpact pods = cluster == null
                    ? PodAssessor.offline(plan)
                    : new PodAssessor(cluster, atHand.isPresent() ? planner.withSource(RemoteFacts.UNKNOWN) : planner)
                            .assess(List.of(plan), Optional.empty());
            List<String> remarks = cluster == null
                    ? List.of()
                    : RoleValues.remarks(List.of(plan), Optional.empty(), cluster)
                            .getOrDefault(node.name(), List.of());
            Unmanaged unmanaged = Unmanaged.of(ruleSet, plan);
            progress.close();
            Outlook.OtherNodes others = () -> cluster == null
                    ? Optional.empty()
                    : Forbidden.orEmpty(() -> Fleet.othersInCluster(cluster, List.of(plan)));
            Outlook outlook = requireNonNull(Outlook.of(planner.rules(), List.of(plan), others, planner.now())
                    .get(node.name()));
            if (format.get().equals("json")) {
                printer.line(Json.pretty(PlanJson.of(plan, outlook, pods, unmanaged, remarks)));
            } else {
                new PlanText(plan.plan(), plan.facts(), node, printer)
                        .print(pods, new SafetyText(ruleSet, printer), outlook, unmanaged, remarks);
            }
            return plan;
        }
    }

    /** The facts from the command line or from this machine. It is empty for a Node that is another machine. */
    private Optional<Facts> factsAtHand(RulesFile file, RuleSet ruleSet, NodeState node, FleetPlanner planner)
            throws IOException {
        if (given.areGiven()) {
            return Optional.of(given.facts(file, node, format.get().equals(AUTOSCALER_TAGS)));
        }
        LocalFacts local = new LocalFacts(planner.clouds(), environment);
        boolean named = nodeFile.get().isPresent() || common.nodeName().isPresent();
        if (snapshot.get().isPresent() || (named && (planner.verifier().isPresent() || !local.isThisMachine(node)))) {
            return Optional.empty();
        }
        return Optional.of(local.read(
                node::providerId,
                cloud -> TagSelection.of(ruleSet, cloud).or(NearMiss.resemblingATagOf(ruleSet)),
                known -> Needs.of(ruleSet, known, node)));
    }

    private Optional<ApiServer> cluster(Optional<String> name) {
        if (nodeFile.get().isPresent()
                || name.isEmpty()
                || (given.areGiven() && common.nodeFlag().isEmpty())) {
            return Optional.empty();
        }
        if (!given.areGiven()) {
            return Optional.of(common.cluster());
        }
        Optional<ApiServer> cluster = common.clusterIfAny();
        if (cluster.isEmpty()) {
            printer.say("no cluster is configured, so this is the plan for a new Node named " + name.get());
        }
        return cluster;
    }
}
