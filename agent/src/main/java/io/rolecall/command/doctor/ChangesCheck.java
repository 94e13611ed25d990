package io.rolecall.command.doctor;

import static java.util.stream.Collectors.joining;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Whether the cluster would admit the changes that the rules ask for. */
record ChangesCheck(Inspector inspector, Setup setup, FleetTrial trial) {
    private static final int SAMPLE = 20;

    private record DryRun(Outcome outcome, boolean isAsRolecall) {}

    /** One Node is tried for each different set of changes. */
    List<Check.Finding> run() throws ApiException {
        Map<List<String>, NodePlan> kinds = new LinkedHashMap<>();
        trial.plans().stream()
                .filter(plan -> !plan.plan().changes().isEmpty())
                .forEach(plan -> kinds.putIfAbsent(
                        plan.plan().changes().stream().map(Change::summary).toList(), plan));
        List<NodePlan> sample = kinds.values().stream().limit(SAMPLE).toList();
        if (sample.isEmpty()) {
            return trial.skippedInAnOutage()
                    .orElseGet(() ->
                            trial.plans().stream().anyMatch(plan -> plan.plan().undecided() > 0)
                                    ? Check.skip("there is no change to try while the rules are undecided")
                                    : Check.pass("the rules would change nothing now"));
        }
        List<Check.Finding> findings = new ArrayList<>();
        int admitted = 0;
        for (NodePlan plan : sample) {
            DryRun dryRun = dryRun(plan);
            Outcome outcome = dryRun.outcome();
            String subject = "on " + plan.node().name() + ", a dry run of "
                    + Text.quote(
                            plan.plan().changes().stream().map(Change::summary).collect(joining(", ")));
            if (outcome instanceof Outcome.Denied denial) {
                if (denial.cause() == DenialCause.RBAC) {
                    return dryRun.isAsRolecall()
                            ? Check.lacksRight(denial.message())
                            : Check.skip("patching Nodes is not allowed, which a dry run takes: " + denial.message());
                }
                findings.addAll(Check.fail(subject + " is refused: " + denial.message()
                        + "; have Rolecall exempted from that, or change the rules"));
            } else if (outcome instanceof Outcome.Applied applied) {
                admitted++;
                if (!plan.plan().changes().stream()
                        .allMatch(
                                change -> Objects.equals(applied.node().state().get(change.key()), change.after()))) {
                    findings.addAll(
                            Check.fail(
                                    subject
                                            + " is undone by a mutating webhook or policy; have Rolecall exempted from that, or change the rules"));
                }
            }
        }
        return !findings.isEmpty()
                ? findings
                : admitted == 0
                        ? Check.skip("the Nodes changed while they were being tried")
                        : Check.pass("dry runs on " + Text.count(admitted, "node") + " are admitted, of "
                                + Text.count(kinds.size(), "different plan"));
    }

    /** Once it is installed, Rolecall's own account is used if the caller may act as it, since a policy can tell the two apart. */
    private DryRun dryRun(NodePlan plan) throws ApiException {
        Nodes own = new Nodes(inspector.api());
        NodePatch patch = own.find(plan.node().name())
                .node()
                .map(node -> NodePatch.of(node, plan.plan()).orElseGet(() -> NodePatch.of(node, List.of())))
                .orElse(null);
        if (patch == null) {
            return new DryRun(new Outcome.Gone(), false);
        }
        if (setup.installed().isPresent() && !inspector.api().isImpersonating()) {
            try (ApiServer agent = inspector
                    .api()
                    .asPod(
                            setup.namespace(),
                            setup.serviceAccount(),
                            plan.node().name())) {
                Outcome outcome = new Nodes(agent).dryRun(patch);
                if (!(outcome instanceof Outcome.Denied denial && denial.cause() == DenialCause.IMPERSONATION)) {
                    return new DryRun(outcome, true);
                }
            }
        }
        return new DryRun(own.dryRun(patch), false);
    }
}
