package io.rolecall.command.approve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.InstallationName;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.bulk.AnnotatingCommand;
import io.rolecall.cli.bulk.Annotator;
import io.rolecall.cli.bulk.Confirmation;
import io.rolecall.cli.output.Style;
import io.rolecall.cli.preview.ChangesText;
import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cli.preview.PodAssessor;
import io.rolecall.cli.preview.PodImpact;
import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.ListedNodes;
import io.rolecall.cluster.Surveyor;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Nodes;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        description =
                "Show the changes that are waiting or held, with the pods that they affect, and let exactly those go ahead at once. Give ids, --all, -l or --node.",
        footer = {
            "  rolecall approve --all --dry-run",
            "  rolecall approve kqhmbtdcfn",
            "  rolecall approve kqhmbtdcfn -l pool=canary"
        })
public final class ApproveCommand extends AnnotatingCommand {
    @Parameters(
            paramLabel = "ID",
            arity = "0..*",
            description =
                    "Only these changes, by the ids that plan and status show. They are looked for on every node, unless -l or --node is given.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--yes",
            description =
                    "Do not ask first if a pod would be evicted or stranded. With no terminal, the command otherwise does nothing, and exits with 1.")
    boolean yes;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            converter = InstallationName.class,
            description = InstallationName.HELP + "all of them.")
    Optional<String> instance = Optional.empty();

    public ApproveCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected Optional<String> chosenNode() {
        if (ids.isEmpty() && !fleet.isChosen() && session.nodeFlag().isEmpty()) {
            throw new UsageException(
                    "give the change id that status shows, or choose Nodes with --node NAME, -l SELECTOR or --all");
        }
        return fleet.isChosen() ? super.chosenNode() : session.nodeFlag();
    }

    @Override
    protected int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException {

        Optional<ListedNodes> listed = only.isPresent() ? Optional.empty() : Optional.of(fleet.list());
        List<NodeState> chosen = listed.isPresent()
                ? listed.get().nodes()
                : List.of(session.fetchNode(only.orElseThrow()).state());
        if (chosen.isEmpty()) {
            return ExitCode.FAILED;
        }
        warnOfRollout(cluster, chosen);
        Map<String, WaitingNode> waiting = new TreeMap<>();
        Set<String> wanted = ids.stream().map(Text::lowerAscii).collect(toCollection(TreeSet::new));
        chosen.forEach(
                node -> WaitingNode.of(node, instance, wanted).ifPresent(found -> waiting.put(node.name(), found)));
        boolean foundAll = reportUnknownIds(wanted, waiting.values());
        if (waiting.isEmpty()) {
            if (foundAll) {
                printer.line("Nothing is waiting or held on the chosen nodes.");
            }
            return foundAll ? ExitCode.DONE : ExitCode.FAILED;
        }

        List<NodePlan> plans =
                waiting.values().stream().map(WaitingNode::asPlan).toList();
        PodImpact pods =
                new PodAssessor(cluster, printer, _ -> List.of()).assess(plans, listed.flatMap(fleet::ifWhole));
        show(waiting, plans, pods);
        if (!dryRun
                && !new Confirmation(session, yes)
                        .allows(Confirmation.harmTo(pods).stream().toList())) {
            return ExitCode.FAILED;
        }
        int exitCode = approve(cluster, waiting);
        return foundAll ? exitCode : ExitCode.FAILED;
    }

    /** Tells whether each of the ids is that of a change that waits. */
    private boolean reportUnknownIds(Set<String> wanted, Collection<WaitingNode> waiting) {
        Set<String> unknown = new TreeSet<>(wanted);
        waiting.forEach(node -> node.changeIds().forEach(unknown::remove));
        unknown.forEach(id -> printer.say("no change with the id " + Text.quote(id)
                + " is waiting or held on the chosen nodes; rolecall approve --all --dry-run lists those that are"));
        return unknown.isEmpty();
    }

    private void show(Map<String, WaitingNode> waiting, List<NodePlan> plans, PodImpact pods) {
        printer.line(printer.paint(Style.HEADING, "Waiting or held on " + Text.count(plans.size(), "node")));
        new ChangesText(plans, pods, printer)
                .print(plan -> requireNonNull(waiting.get(plan.node().name())).changeIds().stream()
                        .reduce((some, more) -> some + ", " + more));
        remark(
                waiting.values(),
                each -> each.unlisted() > 0,
                "More changes wait than the record has room for, and rolecall plan --installed shows them all");
        remark(
                waiting.values(),
                each -> each.node().instructions().pause().isPresent(),
                "Paused, so nothing goes ahead until rolecall resume is run");
        printer.line("");
    }

    private int approve(ApiServer cluster, Map<String, WaitingNode> waiting) throws InterruptedException {
        Map<String, Optional<String>> approvals = new TreeMap<>();
        waiting.forEach((name, node) -> approvals.put(name, Optional.of(node.approval())));
        Annotator annotator = new Annotator(
                new Nodes(cluster),
                Instructions.APPROVED,
                later -> requireNonNull(waiting.get(later.name())).isApprovedOn(later)
                        ? Optional.empty()
                        : Optional.of(
                                "what was shown is no longer what waits there; run approve again to see what does"),
                printer);
        return write(annotator, "approved", approvals);
    }

    private void warnOfRollout(ApiServer cluster, List<NodeState> chosen) throws ApiException {
        ClusterSurvey survey = new Surveyor(cluster).survey(instance, Optional.empty());
        survey.caveatsOnRollouts().forEach(printer::say);
        List<String> behind = chosen.stream()
                .map(NodeState::name)
                .filter(survey::hasEarlierRulesOn)
                .toList();
        if (!behind.isEmpty()) {
            printer.say("warning: the installed rules have yet to reach " + Text.nodes(behind)
                    + "; wait for kubectl rollout status, and run approve again");
        }
    }

    private void remark(Collection<WaitingNode> nodes, Predicate<WaitingNode> concerned, String heading) {
        List<String> names =
                nodes.stream().filter(concerned).map(each -> each.node().name()).toList();
        printer.section(heading, names.isEmpty() ? List.of() : List.of(Text.nodes(names)));
    }
}
