package io.rolecall.daemon;

import io.rolecall.support.Clocks;
import io.rolecall.support.Durations;
import io.rolecall.support.Signal;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reconciles the agent's one Node whenever it or its facts change, and shows its condition to the probes and metrics. */
@Singleton
@AgentMode
final class AgentLoop {
    private static final Logger LOG = LoggerFactory.getLogger(AgentLoop.class);

    /** A pass is made at least this often, even if nothing asks for one. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final AgentOptions options;
    private final NodeReconciler reconciler;
    private final NodeStore nodes;
    private final AdmissionPolicyCheck policyCheck;
    private final Signal changed;
    private final Health health;
    private final Metrics metrics;
    private final InstantSource clock;
    private final NodeMemory memory;

    AgentLoop(
            AgentOptions options,
            NodeReconciler reconciler,
            NodeStore nodes,
            AdmissionPolicyCheck policyCheck,
            Signal changed,
            Health health,
            Metrics metrics,
            Clocks clocks) {
        this.options = options;
        this.reconciler = reconciler;
        this.nodes = nodes;
        this.policyCheck = policyCheck;
        this.changed = changed;
        this.health = health;
        this.metrics = metrics;
        clock = clocks.steady();
        memory = reconciler.newMemory(options.nodeName(), this::publish);
    }

    /** Runs on the caller's thread until that is interrupted or, with {@code --once}, the node is right. */
    void run() throws InterruptedException {
        BackgroundLoop.repeat("reconcile", health, () -> await(pass()), () -> !isFinished());
    }

    @PreDestroy
    void stop() {
        if (!isFinished()) {
            LOG.info("stopping; the Node keeps its labels and taints");
        }
    }

    boolean isFinished() {
        return options.once() && health.unready().isEmpty();
    }

    /** One pass, with no waiting. The policy is checked only when there is nothing more urgent to do. */
    NextPass pass() {
        health.progress();
        NextPass next = reconciler.reconcile(memory);
        if (next instanceof NextPass.OnChange idle && memory.hasBeenPlanned()) {
            next = idle.orAt(nodes.current(memory.name).flatMap(node -> policyCheck.runIfDue(node, clock.instant())));
        }
        health.resting();
        return next;
    }

    private void await(NextPass next) throws InterruptedException {
        switch (next) {
            case NextPass.AtOnce _ -> {}
            case NextPass.AfterPause after -> Thread.sleep(after.pause());
            case NextPass.OnChange idle -> {
                if (!isFinished()) {
                    changed.await(idle.atTheLatest()
                            .map(time -> Durations.min(Duration.between(clock.instant(), time), LONGEST_WAIT))
                            .orElse(LONGEST_WAIT));
                }
            }
        }
    }

    private void publish(NodeCondition condition) {
        metrics.set(Metric.GATED, condition.gated() ? 1 : 0);
        metrics.set(Metric.PROBLEMS, condition.problems());
        metrics.set(Metric.UNDECIDED, condition.undecidedRules());
        metrics.set(Metric.WITHHELD, condition.withheldChanges());
        condition.unsettled().ifPresentOrElse(health::notReady, health::ready);
    }
}
