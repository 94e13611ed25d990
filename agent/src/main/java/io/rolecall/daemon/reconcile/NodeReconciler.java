package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Backoff;
import io.rolecall.time.Clocks;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Brings a Node into line with the rules, one pass at a time. It never waits and keeps no state of its own, so any number
 * of Nodes can share it, each with its own {@link NodeMemory}.
 */
@Singleton
public record NodeReconciler(
        ReconcileSettings settings,
        NodeStore nodes,
        FactSource facts,
        Clocks clocks,
        RandomGenerator random,
        Metrics metrics) {
    /** A pass or two settles a Node. More passes than this mean that another writer is racing us, so back off. */
    private static final int PASSES_WITHOUT_PAUSE = 5;

    private static final Backoff WHILE_RACING = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(2));

    private static final Problem BUG =
            new Problem(Subject.Part.ROLECALL, "the Node cannot be planned, which is a bug; the log has the cause");

    public NodeMemory newMemory(String nodeName, Consumer<NodeCondition> observer) {
        return new NodeMemory(nodeName, clocks, random, metrics, observer);
    }

    /** A pass for a Node that paces its own retries, as an agent's does. */
    public NextPass reconcile(NodeMemory memory) {
        if (memory.retryAt()
                .filter(time -> !time.isAfter(clocks.steady().instant()))
                .isPresent()) {
            memory.retryRefused();
        }
        NextPass next = reconcile(memory, InvestigationLimits.FULL);
        return next instanceof NextPass.OnChange idle ? idle.orAt(memory.retryAt()) : next;
    }

    /** A pass for a Node whose retries the caller paces, by {@link NodeMemory#retryAt} and {@link NodeMemory#retryRefused}. */
    public NextPass reconcile(NodeMemory memory, InvestigationLimits limits) {
        memory.requests = 0;
        memory.wrote = false;
        try {
            NextPass next = pass(memory, limits);
            memory.patchBackoff.succeeded();
            memory.busyPasses = next instanceof NextPass.AtOnce ? memory.busyPasses + 1 : 0;
            return memory.busyPasses > PASSES_WITHOUT_PAUSE
                    ? new NextPass.AfterPause(WHILE_RACING.delay(memory.busyPasses - PASSES_WITHOUT_PAUSE, random))
                    : next;
        } catch (ApiException e) {
            // The write may have landed and only its reply been lost, so the Node is read again before the next one.
            memory.copyIsStale = true;
            memory.updateCondition(condition -> condition.failing(
                    new Problem(Subject.Part.APISERVER, "the Node cannot be patched: " + e.reason())));
            return new NextPass.AfterPause(memory.patchBackoff.failed(e));
        } catch (RuntimeException e) {
            memory.updateCondition(condition -> condition.failing(BUG));
            throw e;
        }
    }

    private NextPass pass(NodeMemory memory, InvestigationLimits limits) throws ApiException {
        if (memory.copyIsStale) {
            memory.requests++;
            nodes.refresh(memory.name);
            memory.copyIsStale = false;
        }
        NodeDocument node = nodes.current(memory.name).orElse(null);
        if (node == null) {
            return new NextPass.OnChange(Optional.empty());
        }
        Problem unreadable = node.unreadable().orElse(null);
        if (unreadable != null) {
            memory.retryRefused();
            memory.registrationOf(node).problems.update(Set.of(unreadable), metrics, message -> warn(node, message));
            memory.updateCondition(condition -> condition.failing(unreadable));
            return new NextPass.OnChange(Optional.empty());
        }
        return new ReconcilePass(this, memory, node, limits).run();
    }

    void warn(NodeDocument node, String message) {
        if (!settings.dryRun()) {
            nodes.sendEvent(node, EventReason.PROBLEM, message);
        }
    }
}
