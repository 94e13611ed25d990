package io.rolecall.daemon.reconcile;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import io.rolecall.time.Backoff;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Checks now and then that the admission policy confines this process, by a dry run of something that it forbids. */
@Singleton
public final class AdmissionPolicyCheck {

    private static final Problem NOT_IN_FORCE = new Problem(
            Subject.Part.ADMISSION_POLICY,
            "no admission policy confines the agent, so its token can edit every Node; install the chart's ValidatingAdmissionPolicy");

    private static final Problem UNCONFIRMED = new Problem(
            Subject.Part.ADMISSION_POLICY,
            "there is no sign of Rolecall's own admission policy, since another policy or a webhook refuses the agent's checks; make sure that the chart's ValidatingAdmissionPolicy and its binding are installed");

    /** Keeps the check off the boot path, and gives a policy that was installed with the agent time to apply. */
    private static final Duration FIRST_AFTER = Duration.ofSeconds(3);

    private static final int RESYNCS_BETWEEN = 3;

    private final DaemonOptions options;
    private final NodeStore nodes;
    private final Metrics metrics;
    private final RandomGenerator random;
    private int failures;
    private @Nullable Instant due;
    /** What the last check found wrong; null before the first. */
    private volatile @Nullable List<Problem> found;

    public AdmissionPolicyCheck(DaemonOptions options, NodeStore nodes, Metrics metrics, RandomGenerator random) {
        this.random = random;
        this.options = options;
        this.nodes = nodes;
        this.metrics = metrics;
    }

    /** Until the first check, this repeats what an earlier run stored on the Node, so that a restart causes no write. */
    public List<Problem> problems(NodeState node, RuleSet rules) {
        if (!options.checkPolicy()) {
            return List.of();
        }
        return found != null
                ? found
                : node.ledger().problems().stream()
                        .filter(stored -> Ledger.belongsTo(rules.installation(), stored.installation()))
                        .filter(stored -> stored.isAbout(Subject.Part.ADMISSION_POLICY))
                        .map(stored -> stored.withInstallation(Ledger.NO_INSTALLATION))
                        .toList();
    }

    /** What the last check found wrong. */
    public List<Problem> findings() {
        return requireNonNullElse(found, List.of());
    }

    /** Checks if it is time to, and tells when to call again. */
    public Optional<Instant> runIfDue(NodeDocument node, Instant now) {
        if (!options.checkPolicy() || options.once() || options.dryRun()) {
            return Optional.empty();
        }
        if (due == null) {
            due = now.plus(FIRST_AFTER);
        }
        if (now.isBefore(due)) {
            return Optional.of(due);
        }
        Duration interval = options.resync().multipliedBy(RESYNCS_BETWEEN);
        Optional<List<Problem>> verdict = check(node);
        failures = verdict.isPresent() ? 0 : failures + 1;
        due = now.plus(verdict.isPresent() ? interval : new Backoff(FIRST_AFTER, interval).delay(failures, random));
        if (verdict.isEmpty()) {
            return Optional.of(due);
        }
        found = verdict.get();
        metrics.set(Metric.POLICY_MISSING, found.isEmpty() ? 0 : 1);
        // The next pass comes at once, to record the result on the Node.
        return Optional.of(now);
    }

    /**
     * What is wrong; empty if the answers do not tell. The apiserver names only one of those that refuse a patch, so when
     * that is someone else, a different forbidden change is tried.
     */
    private Optional<List<Problem>> check(NodeDocument node) {
        try {
            for (NodePatch forbidden : List.of(NodePatch.addingFinalizer(node), NodePatch.togglingCordon(node))) {
                Outcome outcome = nodes.dryRun(forbidden);
                if (outcome instanceof Outcome.Applied) {
                    return Optional.of(List.of(NOT_IN_FORCE));
                }
                if (!(outcome instanceof Outcome.Denied denial) || denial.cause() == DenialCause.RBAC) {
                    return Optional.empty();
                }
                if (denial.cause().isOwnPolicy()) {
                    return Optional.of(List.of());
                }
            }
            return Optional.of(List.of(UNCONFIRMED));
        } catch (ApiException e) {
            metrics.increment(Metric.APISERVER_ERRORS);
            return Optional.empty();
        }
    }
}
