package io.rolecall.daemon;

import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import io.rolecall.support.Backoff;
import io.rolecall.support.Clocks;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Brings a Node into line with the rules, one pass at a time. It never waits and keeps no state of its own, so any number
 * of Nodes can share it, each with its own {@link NodeMemory}.
 */
@Singleton
final class NodeReconciler {
    /** A pass or two settles a Node. More passes than this mean that another writer is racing us, so back off. */
    private static final int PASSES_WITHOUT_PAUSE = 5;

    private static final Backoff WHILE_RACING = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(2));

    private final ReconcileSettings settings;
    private final NodeStore nodes;
    private final FactSource facts;
    private final Clocks clocks;
    private final RandomGenerator random;
    private final Metrics metrics;

    NodeReconciler(
            ReconcileSettings settings,
            NodeStore nodes,
            FactSource facts,
            Clocks clocks,
            RandomGenerator random,
            Metrics metrics) {
        this.settings = settings;
        this.nodes = nodes;
        this.facts = facts;
        this.clocks = clocks;
        this.random = random;
        this.metrics = metrics;
    }

    NodeMemory newMemory(String nodeName, Consumer<NodeCondition> observer) {
        return new NodeMemory(nodeName, clocks, random, metrics, observer);
    }

    NextPass reconcile(NodeMemory memory) {
        try {
            NextPass next = pass(memory);
            memory.patchBackoff.succeeded();
            memory.busyPasses = next instanceof NextPass.AtOnce ? memory.busyPasses + 1 : 0;
            return memory.busyPasses > PASSES_WITHOUT_PAUSE
                    ? new NextPass.AfterPause(WHILE_RACING.delay(memory.busyPasses - PASSES_WITHOUT_PAUSE, random))
                    : next;
        } catch (ApiException e) {
            // The write may have landed and only its reply been lost, so the Node is read again before the next one.
            memory.copyIsStale = true;
            memory.updateCondition(condition -> condition.because(e.reason()));
            return new NextPass.AfterPause(memory.patchBackoff.failed(e));
        }
    }

    private NextPass pass(NodeMemory memory) throws ApiException {
        if (memory.copyIsStale) {
            nodes.refresh(memory.name);
            memory.copyIsStale = false;
        }
        NodeDocument node = nodes.current(memory.name).orElse(null);
        if (node == null) {
            return new NextPass.OnChange(Optional.empty());
        }
        return new ReconcilePass(
                        settings,
                        nodes,
                        metrics,
                        memory,
                        node,
                        facts.factsFor(node),
                        clocks.steady().instant())
                .run();
    }
}
