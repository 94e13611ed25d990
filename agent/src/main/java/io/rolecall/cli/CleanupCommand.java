package io.rolecall.cli;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cli.output.ProgressLine;
import io.rolecall.cli.output.Style;
import io.rolecall.cli.report.ChangesText;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.fleet.Cleaner;
import io.rolecall.fleet.CleanupPlanner;
import io.rolecall.fleet.ControllerPresence;
import io.rolecall.fleet.Forbidden;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations;
import io.rolecall.kube.Installations.Installation;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Pods;
import io.rolecall.preview.NodePlan;
import io.rolecall.preview.PodAssessor;
import io.rolecall.preview.PodImpact;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

final class CleanupCommand extends Subcommand {
    private final FleetOptions fleet = new FleetOptions(flags, "Every node. Give this, -l or --node.");
    private final BooleanSupplier dryRun = flags.toggle("--dry-run", "Show the changes, and write nothing.");
    private final BooleanSupplier keepKeys =
            flags.toggle("--keep-keys", "Remove only Rolecall's own record, and leave every label and taint as it is.");
    private final Confirmation confirmation = new Confirmation(
            flags,
            terminal,
            "if a pod would be evicted or stranded, or if Rolecall is at work and would put the keys back");
    private final InstallationOption installation =
            new InstallationOption(flags, terminal, "the installed one with --installed, and otherwise all of them");
    private final CommonOptions common = new CommonOptions(flags, terminal);
    private final RulesOption rules = new RulesOption(flags, common);
    private Optional<String> chosenInstallation = Optional.empty();

    CleanupCommand(Terminal terminal) {
        super(
                terminal,
                "cleanup",
                "Release what Rolecall owns and lift the gate, and name the pods that this would evict or strand. It touches only the keys on a Node's owned list, and those that the rules file's permit covers.",
                "rolecall cleanup --all --keep-keys",
                "rolecall cleanup --all --dry-run",
                "rolecall cleanup --node ip-10-0-1-5 --config config/rolecall.yaml");
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String only = fleet.requireChoice(common).orElse(null);
        RuleSet bounds = rules.load().rules();
        chosenInstallation = installation.named().isPresent() ? installation.named() : rules.installedName();
        try (ApiServer cluster = common.cluster()) {
            List<Installation> installed = new Installations(cluster).visible();
            boolean leavesGate = !keepKeys.getAsBoolean() && mayBeAnothersGate(installed);
            CleanupPlanner planner =
                    new CleanupPlanner(bounds, chosenInstallation, leavesGate, keepKeys.getAsBoolean());
            if (leavesGate) {
                printer.say(
                        "gates are left on, since another installation may be waiting to lift them; to lift them too, give this installation's rules with --config");
            }
            Nodes nodes = new Nodes(cluster);
            // The whole list comes first, since a list's next page expires sooner than thousands of patches take.
            List<NodePlan> plans = new ArrayList<>();
            List<NodeState> gated = new ArrayList<>();
            Consumer<NodeDocument> consider = node -> {
                Plan plan = planner.plan(node.state());
                if (bounds.gate().isOn(node.state())) {
                    gated.add(node.state());
                }
                if (NodePatch.of(node, plan).isPresent()
                        || !plan.problems().isEmpty()
                        || plan.ledger().newer()
                        || node.unreadable().isPresent()) {
                    plans.add(new NodePlan(node.state(), Facts.unread(Optional.empty()), plan));
                }
            };
            if (only != null) {
                consider.accept(CommonOptions.fetch(cluster, only));
            } else {
                nodes.forEach(fleet.selector(), consider);
            }
            List<String> names = plans.stream().map(plan -> plan.node().name()).toList();
            PodImpact pods = showPods(cluster, plans);
            warnOfGates(gated);
            Set<String> withAgents = warnOfAgents(cluster, names);
            boolean hasController = warnOfController(cluster, installed);
            List<String> harms =
                    new ArrayList<>(Confirmation.harmTo(pods).stream().toList());
            if (wouldBeUndone(plans, installed, name -> hasController || withAgents.contains(name))) {
                harms.add("Rolecall is at work, and would put the keys back");
            }
            if (!dryRun.getAsBoolean() && !confirmation.allows(harms)) {
                return Cli.FAILED;
            }
            return clean(nodes, planner, names);
        } catch (ApiException e) {
            throw new IOException(e.reason() + "; run cleanup again to carry on", e);
        }
    }

    /** When one installation is cleaned up without its rules, the default gate may well belong to another that is still at work. */
    private boolean mayBeAnothersGate(List<Installation> installed) throws IOException {
        return !common.namesRules()
                && rules.installation().isEmpty()
                && Installations.named(installed, chosenInstallation).size() < installed.size();
    }

    /** A pause only puts that off. A dry run writes nothing, and a gate that has been lifted is never put back. */
    private boolean wouldBeUndone(List<NodePlan> plans, List<Installation> installed, Predicate<String> isAtWorkOn) {
        List<Installation> named = Installations.named(installed, chosenInstallation);
        boolean isDryRun = !named.isEmpty() && named.stream().allMatch(Installation::dryRun);
        return !isDryRun
                && plans.stream()
                        .filter(plan -> !plan.plan().newChanges().isEmpty())
                        .anyMatch(plan -> isAtWorkOn.test(plan.node().name()));
    }

    private PodImpact showPods(ApiServer cluster, List<NodePlan> plans) throws IOException {
        PodImpact impact;
        try (ProgressLine progress = new ProgressLine(printer)) {
            impact = new PodAssessor(cluster, progress, _ -> List.of()).assess(plans, Optional.empty());
        }
        new ChangesText(plans, impact, printer).printPods();
        return impact;
    }

    private int clean(Nodes nodes, CleanupPlanner planner, List<String> names) throws InterruptedException {
        Cleaner cleaner = new Cleaner(nodes, planner, dryRun.getAsBoolean());
        List<Cleaner.Result> results = new ArrayList<>();
        cleaner.clean(names, (name, result) -> {
            results.add(result);
            result.applied().ifPresent(plan -> {
                show(name, plan);
                noteRemovalsOutsidePermit(name, plan, planner.bounds());
            });
            printer.say("[" + results.size() + "/" + names.size() + "] " + name
                    + result.failure().map(reason -> ": " + reason).orElse(""));
        });
        cleaner.whyNoEvents().ifPresent(reason -> printer.say("the changes will not show as Events, since " + reason));
        long cleaned =
                results.stream().filter(result -> result.failure().isEmpty()).count();
        printer.say(
                names.isEmpty()
                        ? "nothing to clean up"
                        : cleaned + " of " + names.size()
                                + (dryRun.getAsBoolean() ? " would be cleaned up" : " cleaned up"));
        return cleaned == names.size() ? Cli.DONE : Cli.FAILED;
    }

    private void show(String name, Plan plan) {
        plan.changes()
                .forEach(change -> printer.line(name + ": " + (dryRun.getAsBoolean() ? "would " : "")
                        + printer.paint(change.after() == null ? Style.BAD : Style.NOTICE, change.summary())));
        plan.problems().forEach(problem -> printer.say(name + ": " + problem.describe()));
    }

    /** These rest on the owned list alone, which nothing guards once the chart's policies have been removed. */
    private void noteRemovalsOutsidePermit(String name, Plan plan, RuleSet bounds) {
        List<String> keys = plan.changes().stream()
                .map(Change::key)
                .filter(key ->
                        !bounds.gate().is(key) && bounds.permit().refusal(key).isPresent())
                .map(Key::id)
                .toList();
        if (!keys.isEmpty()) {
            printer.say(name + ": outside permit, but on the owned list: " + String.join(", ", keys));
        }
    }

    private void warnOfGates(List<NodeState> gated) {
        if (keepKeys.getAsBoolean() && !gated.isEmpty()) {
            printer.say("warning: the gate stays on "
                    + ChangesText.nodes(gated.stream().map(NodeState::name).toList())
                    + "; remove it with kubectl taint, or no pod will be scheduled there");
        }
    }

    /** What a Rolecall that is still at work does about a cleanup, as a clause. */
    private String whatFollows() {
        return keepKeys.getAsBoolean()
                ? "will treat the keys as someone else's from now on, and never release them; uninstall the chart first, and wait until its pods are gone"
                : "will undo this at once unless its rules are empty; roll out \"rules: []\" or uninstall the chart first";
    }

    /** Tells whether the controller is at work. */
    private boolean warnOfController(ApiServer cluster, List<Installation> installed) throws ApiException {
        boolean isAtWork =
                ControllerPresence.find(cluster, Installations.named(installed, chosenInstallation), chosenInstallation)
                        == ControllerPresence.WORKING;
        if (isAtWork) {
            printer.say("warning: the controller is at work, and " + whatFollows());
        }
        return isAtWork;
    }

    /** Gives those of the Nodes that are known to have an agent. */
    private Set<String> warnOfAgents(ApiServer cluster, List<String> names) throws ApiException {
        Optional<Map<String, Pods.AgentPod>> agents =
                Forbidden.orEmpty(() -> new Pods(cluster).agents(chosenInstallation));
        Set<String> running =
                names.stream().filter(agents.orElse(Map.of())::containsKey).collect(toSet());
        if (agents.isEmpty()) {
            printer.say("warning: these credentials may not list pods; any agent that is still running will undo this");
        } else if (!running.isEmpty()) {
            printer.say("warning: " + running.size() + " of these nodes have an agent, which " + whatFollows());
        }
        return running;
    }
}
