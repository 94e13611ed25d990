package io.rolecall.command.cleanup;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.FleetOptions;
import io.rolecall.cli.InstallationName;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.bulk.Confirmation;
import io.rolecall.cli.output.Style;
import io.rolecall.cli.preview.ChangesText;
import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cli.preview.PodAssessor;
import io.rolecall.cli.preview.PodImpact;
import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.Surveyor;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cleanup",
        description =
                "Take back what Rolecall has set and lift the gate, and name the pods that this would evict or strand. It touches only the keys that Rolecall added, and those that the rules file's permit covers. Give --all, -l or --node.",
        footer = {
            "  rolecall cleanup --all --keep-keys",
            "  rolecall cleanup --all --dry-run",
            "  rolecall cleanup --node ip-10-0-1-5 --config config/rolecall.yaml"
        })
public final class CleanupCommand extends Subcommand {
    @Mixin
    final FleetOptions fleet = new FleetOptions(session);

    @Option(names = "--dry-run", description = "Show the changes, and write nothing.")
    boolean dryRun;

    @Option(
            names = "--keep-keys",
            description = "Remove only Rolecall's own record, and leave every label and taint as it is.")
    boolean keepKeys;

    @Option(
            names = "--yes",
            description =
                    "Do not ask first if a pod would be evicted or stranded, or if Rolecall is at work and would put the keys back. With no terminal, the command otherwise does nothing, and exits with 1.")
    boolean yes;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            converter = InstallationName.class,
            description = InstallationName.HELP + "the installed one with --installed, and otherwise all of them.")
    Optional<String> instance = Optional.empty();

    @Mixin
    final RulesOptions rules = new RulesOptions(session);

    public CleanupCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException, InterruptedException {
        Optional<String> only = fleet.requireChoice();
        RuleSet bounds = rules.load().rules();
        Optional<String> installation = rules.installationName(instance);
        try {
            ClusterSurvey survey = new Surveyor(session.cluster()).survey(installation, Optional.empty());
            boolean leavesGate = !keepKeys && mayBeAnothersGate(survey);
            if (leavesGate) {
                printer.say(
                        "gates are left on, since another installation may be waiting to lift them; to lift them too, give this installation's rules with --config");
            }
            CleanupPlanner planner = new CleanupPlanner(bounds, installation, leavesGate, keepKeys);
            // The whole list comes first, since a list's next page expires sooner than thousands of patches take.
            List<NodePlan> plans = new ArrayList<>();
            List<NodeState> gated = new ArrayList<>();
            forEachChosen(only, node -> {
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
            });
            List<String> names = plans.stream().map(plan -> plan.node().name()).toList();

            PodImpact pods =
                    new PodAssessor(session.cluster(), printer, _ -> List.of()).assess(plans, Optional.empty());
            new ChangesText(plans, pods, printer).printPods();
            warnOfGates(gated);
            warnIfAtWork(survey, names);
            List<String> harms =
                    new ArrayList<>(Confirmation.harmTo(pods).stream().toList());
            if (wouldBeUndone(plans, survey)) {
                harms.add("Rolecall is at work, and would put the keys back");
            }
            return dryRun || new Confirmation(session, yes).allows(harms) ? clean(planner, names) : ExitCode.FAILED;
        } catch (ApiException e) {
            throw new IOException(e.reason() + "; run cleanup again to carry on", e);
        }
    }

    private void forEachChosen(Optional<String> only, Consumer<NodeDocument> action) throws IOException {
        if (only.isPresent()) {
            action.accept(session.fetchNode(only.get()));
        } else {
            new Nodes(session.cluster()).forEach(fleet.selector(), PageSize.SMALL, action);
        }
    }

    /** When one installation is cleaned up without its rules, the default gate may well belong to another that is still at work. */
    private boolean mayBeAnothersGate(ClusterSurvey survey) throws IOException {
        return !rules.namesAFile()
                && rules.installation().isEmpty()
                && survey.installations().size()
                        < survey.readings().installations().size();
    }

    /** Even on a paused Node the keys come back in the end. A dry run writes nothing, and a gate that has been lifted is never put back. */
    private static boolean wouldBeUndone(List<NodePlan> plans, ClusterSurvey survey) {
        return !survey.isDryRun()
                && plans.stream()
                        .filter(plan -> !plan.plan().newChanges().isEmpty())
                        .anyMatch(plan -> survey.isControllerAtWork()
                                || survey.agentOn(plan.node().name()).isPresent());
    }

    private int clean(CleanupPlanner planner, List<String> names) throws InterruptedException {
        Cleaner cleaner = new Cleaner(session.cluster(), planner, dryRun);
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
                        : cleaned + " of " + names.size() + (dryRun ? " would be cleaned up" : " cleaned up"));
        return cleaned == names.size() ? ExitCode.DONE : ExitCode.FAILED;
    }

    private void show(String name, Plan plan) {
        plan.changes()
                .forEach(change -> printer.line(name + ": " + (dryRun ? "would " : "")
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
        if (keepKeys && !gated.isEmpty()) {
            printer.say("warning: the gate stays on "
                    + Text.nodes(gated.stream().map(NodeState::name).toList())
                    + "; remove it with kubectl taint, or no pod will be scheduled there");
        }
    }

    /** What a Rolecall that is still at work does about a cleanup, as a clause. */
    private String whatFollows() {
        return keepKeys
                ? "will treat the keys as someone else's from now on, and never release them; uninstall the chart first, and wait until its pods are gone"
                : "will undo this at once unless its rules are empty; roll out \"rules: []\" or uninstall the chart first";
    }

    /** An agent whose pod is down counts too, since it may start at any moment. */
    private void warnIfAtWork(ClusterSurvey survey, List<String> names) {
        long withAgents =
                names.stream().filter(name -> survey.agentOn(name).isPresent()).count();
        if (!survey.readings().pods().coversCluster()) {
            printer.say("warning: these credentials may not list pods; any agent that is still running will undo this");
        } else if (withAgents > 0) {
            printer.say("warning: " + withAgents + " of these nodes have an agent, which " + whatFollows());
        }
        if (survey.isControllerAtWork()) {
            printer.say("warning: the controller is at work, and " + whatFollows());
        }
    }
}
