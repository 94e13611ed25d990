package io.rolecall.cli;

import static java.util.Objects.requireNonNull;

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
import java.util.TreeMap;
import java.util.function.Predicate;

final class ApproveCommand extends AnnotatingCommand {
    private final InstallationOption installation = new InstallationOption(flags, terminal, "all of them");

    ApproveCommand(Terminal terminal) {
        super(
                terminal,
                "approve",
                "Show the changes that are waiting or held, with the pods that they affect, and let exactly those go ahead at once.",
                "rolecall approve --all --dry-run",
                "rolecall approve -l pool=canary");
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
        chosen.forEach(node -> WaitingNode.of(node, whose).ifPresent(found -> waiting.put(node.name(), found)));
        if (waiting.isEmpty()) {
            progress.close();
            printer.line("Nothing is waiting or held on the chosen nodes.");
            return Cli.DONE;
        }

        List<NodePlan> plans =
                waiting.values().stream().map(WaitingNode::asPlan).toList();
        PodImpact pods = new PodAssessor(cluster, progress, _ -> List.of())
                .assess(plans, listed.filter(_ -> fleet.selector().isEmpty()));
        progress.close();
        printer.line(printer.paint(Style.HEADING, "Waiting or held on " + Text.count(plans.size(), "node")));
        new ChangesText(plans, pods, printer).print();
        remark(
                waiting.values(),
                each -> each.unlisted() > 0,
                "More changes wait than the record has room for, and rolecall plan --installed shows them all");
        remark(
                waiting.values(),
                each -> each.node().instructions().pause().isPresent(),
                "Paused, so nothing goes ahead until rolecall resume is run");
        printer.out().println();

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
