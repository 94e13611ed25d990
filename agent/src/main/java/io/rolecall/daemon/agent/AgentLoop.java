package io.rolecall.daemon.agent;

import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.reconcile.AdmissionPolicyCheck;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.reconcile.NodeCondition;
import io.rolecall.daemon.reconcile.NodeGauges;
import io.rolecall.daemon.reconcile.NodeMemory;
import io.rolecall.daemon.reconcile.NodeReconciler;
import io.rolecall.time.Signal;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reconciles the agent's one Node whenever it or its facts change, and shows its condition to the probes and metrics. */
@Singleton
final class AgentLoop {
    private static final Logger LOG = LoggerFactory.getLogger(AgentLoop.class);

    private final DaemonOptions options;
    private final NodeReconciler reconciler;

    private final AdmissionPolicyCheck policyCheck;
    private final Signal changed;
    private final Health health;
    private final NodeGauges gauges;
    private final InstantSource clock;
    private final NodeMemory memory;
    private volatile boolean done;

    AgentLoop(
            DaemonOptions options,
            Mode.Agent mode,
            NodeReconciler reconciler,
            AdmissionPolicyCheck policyCheck,
            Signal changed,
            Instruments instruments) {
        this.options = options;
        this.reconciler = reconciler;

        this.policyCheck = policyCheck;
        this.changed = changed;
        health = instruments.health();
        gauges = new NodeGauges(instruments.metrics());
        clock = instruments.clocks().steady();
        memory = reconciler.newMemory(mode.nodeName(), this::publish);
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
        return options.once() && done;
    }

    /** One pass, with no waiting. The policy is checked only when there is nothing more urgent to do. */
    NextPass pass() {
        health.progress();
        NextPass next = reconciler.reconcile(memory);
        if (next instanceof NextPass.OnChange idle && memory.hasBeenPlanned()) {
            next = idle.orAt(reconciler
                    .nodes()
                    .current(memory.name)
                    .flatMap(node -> policyCheck.runIfDue(node, clock.instant())));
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
                    changed.awaitUntil(idle.atTheLatest().orElse(Instant.MAX), clock);
                }
            }
        }
    }

    /** A node whose plan waits is ready. A rollout that stopped at it would let a bad rule through a few nodes at a time. */
    private void publish(NodeCondition condition) {
        done = condition.isDone();
        gauges.update(memory.name, condition);
        health.unwritable(condition.unrecorded().map(_ -> NodeCondition.UNWRITABLE));
        condition.unsettled().ifPresentOrElse(health::notReady, health::ready);
    }
}
