package io.rolecall.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.rolecall.cli.output.Style;
import io.rolecall.cli.report.ChangesText;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.NodeState;
import io.rolecall.fleet.Annotator;
import io.rolecall.fleet.Rollout;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations;
import io.rolecall.kube.Nodes;
import io.rolecall.preview.Fleet;
import io.rolecall.preview.NodePlan;
import io.rolecall.preview.PodAssessor;
import io.rolecall.preview.PodImpact;
import io.rolecall.preview.WaitingNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

final class ApproveCommand extends AnnotatingCommand {
    private final Supplier<List<String>> ids = flags.arguments(
            "ID",
            "Only these changes, by the ids that plan and status show. They are looked for on every node, unless -l or --node is given.");
    private final Confirmation confirmation =
            new Confirmation(flags, terminal, "if a pod would be evicted or stranded");
    private final InstallationOption installation = new InstallationOption(flags, terminal, "all of them");

    ApproveCommand(Terminal terminal) {
        super(
                terminal,
                "approve",
                "Show the changes that are waiting or held, with the pods that they affect, and let exactly those go ahead at once.",
                "rolecall approve --all --dry-run",
                "rolecall approve kqhmbtdcfn",
                "rolecall approve kqhmbtdcfn -l pool=canary");
    }

    @Override
    Optional<String> chosenNode() {
        return ids.get().isEmpty() || fleet.isChosen(common) ? super.chosenNode() : common.nodeFlag();
    }

    @Override
    int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException {
        Optional<String> whose = installation.named();
        Optional<Fleet> listed =
                only.isPresent() ? Optional.empty() : Optional.of(fleet.list(cluster, progress, printer));
        List<NodeState> chosen = listed.isPresent()
                ? listed.get().nodes()
                : List.of(CommonOptions.fetch(cluster, only.orElseThrow()).state());
        if (chosen.isEmpty()) {
            return Cli.FAILED;
        }
        warnOfRollout(cluster, whose, chosen);
        Map<String, WaitingNode> waiting = new TreeMap<>();
        Set<String> wanted = ids.get().stream().map(Text::lowerAscii).collect(toCollection(TreeSet::new));
        chosen.forEach(node -> WaitingNode.of(node, whose, wanted).ifPresent(found -> waiting.put(node.name(), found)));
        progress.close();
        boolean foundAll = reportUnknownIds(wanted, waiting.values());
        if (waiting.isEmpty()) {
            if (foundAll) {
                printer.line("Nothing is waiting or held on the chosen nodes.");
            }
            return foundAll ? Cli.DONE : Cli.FAILED;
        }

        List<NodePlan> plans =
                waiting.values().stream().map(WaitingNode::asPlan).toList();
        PodImpact pods = new PodAssessor(cluster, progress, _ -> List.of())
                .assess(plans, listed.filter(_ -> fleet.selector().isEmpty()));
        progress.close();
        show(waiting, plans, pods);
        if (!dryRun.getAsBoolean()
                && !confirmation.allows(Confirmation.harmTo(pods).stream().toList())) {
            return Cli.FAILED;
        }
        int exitCode = approve(cluster, waiting);
        return foundAll ? exitCode : Cli.FAILED;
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
        printer.out().println();
    }

    private int approve(ApiServer cluster, Map<String, WaitingNode> waiting) throws InterruptedException {
        Map<String, Optional<String>> approvals = new TreeMap<>();
        waiting.forEach((name, node) -> approvals.put(name, Optional.of(node.approval())));
        Annotator annotator = new Annotator(
                new Nodes(cluster),
                Instructions.APPROVED,
                later -> Optional.of("what was shown is no longer what waits there; run approve again to see what does")
                        .filter(_ -> !requireNonNull(waiting.get(later.name())).isApprovedOn(later)),
                progress);
        return write(annotator, "approved", approvals);
    }

    private void warnOfRollout(ApiServer cluster, Optional<String> whose, List<NodeState> chosen) throws ApiException {
        progress.close();
        Rollout rollout =
                Rollout.read(cluster, Installations.named(new Installations(cluster).visible(), whose), printer::say);
        List<String> behind = chosen.stream()
                .map(NodeState::name)
                .filter(rollout::hasYetToReach)
                .toList();
        if (!behind.isEmpty()) {
            printer.say("warning: the installed rules have yet to reach " + ChangesText.nodes(behind)
                    + "; wait for kubectl rollout status, and run approve again");
        }
    }

    private void remark(Collection<WaitingNode> nodes, Predicate<WaitingNode> concerned, String heading) {
        List<String> names =
                nodes.stream().filter(concerned).map(each -> each.node().name()).toList();
        printer.section(heading, names.isEmpty() ? List.of() : List.of(ChangesText.nodes(names)));
    }
}
