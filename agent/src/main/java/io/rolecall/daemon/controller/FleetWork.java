package io.rolecall.daemon.controller;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.reconcile.InvestigationLimits;
import io.rolecall.daemon.reconcile.NextPass;
import io.rolecall.daemon.reconcile.NodeGauges;
import io.rolecall.daemon.reconcile.NodeMemory;
import io.rolecall.daemon.reconcile.NodeReconciler;
import io.rolecall.daemon.reconcile.NodeStore;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.NodeDocument;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that a leader knows and decides during one term. It has no thread: a {@link LeaderTerm} drives it with real ones, and a
 * simulation can drive it in virtual time. Safe for use by several threads.
 */
final class FleetWork {
    private static final Logger LOG = LoggerFactory.getLogger(FleetWork.class);
    private static final WorkQueue.Result NOTHING_TO_DO = WorkQueue.Result.of(new NextPass.OnChange(Optional.empty()));

    /** What every term of one process has in common. */
    record Parts(
            ReconcileSettings settings,
            FleetCollector.Settings reading,
            BatchReader reader,
            NodeStore nodes,
            int workers,
            AtomicInteger queuedNodes,
            Instruments instruments) {}

    private final Parts parts;
    private final NodeStore nodes;
    private final NodeGauges gauges;
    private final WorkQueue queue;
    private final FleetFacts facts;
    private final NodeReconciler reconciler;
    private final Map<String, NodeMemory> memories = new ConcurrentHashMap<>();

    /** The UIDs of the Nodes that were there when the term began, or that have been planned since. */
    private final Map<String, String> known = new ConcurrentHashMap<>();

    /** The Nodes that are served and have yet to get their first plan of this term. */
    private final Set<String> unplanned = ConcurrentHashMap.newKeySet();

    /** The keys that admission has refused on any Node in this term. One that is out of date costs a refused Node one more request. */
    private final Set<Key> refusedKeys = ConcurrentHashMap.newKeySet();

    private volatile boolean hasEnded;

    FleetWork(Parts parts) {
        this.parts = parts;
        nodes = parts.nodes();
        Instruments instruments = parts.instruments();
        gauges = new NodeGauges(instruments.metrics());
        queue = new WorkQueue(this::isNew, parts.workers(), instruments.clocks().steady(), this::noteQueueDepth);
        facts = new FleetFacts(parts.reading(), parts.reader(), this::isNew, instruments);
        reconciler = new NodeReconciler(
                parts.settings(), nodes, facts, instruments.clocks(), instruments.random(), instruments.metrics());
    }

    WorkQueue queue() {
        return queue;
    }

    FleetFacts facts() {
        return facts;
    }

    /** The Nodes that are already there are all noted before the first call to the cloud, so that each call is full. */
    void begin(List<NodeDocument> present) {
        gauges.set(Metric.LEADER, 1);
        present.forEach(node -> known.put(node.name(), node.uid()));
        for (NodeDocument node : present) {
            try {
                if (node.unreadable().isEmpty() && facts.serves(node)) {
                    facts.factsFor(node);
                }
            } catch (RuntimeException e) {
                LOG.debug("cannot note Node {}, whose own pass will report that", node.name(), e);
            }
            queue.add(node.name());
        }
    }

    void end() {
        hasEnded = true;
        parts.queuedNodes().set(0);
        gauges.close(Metric.LEADER, Metric.UNBOUND, Metric.QUEUED);
    }

    void answered(FleetCollector.Call call, List<Lookup> lookups) {
        facts.finish(call, lookups).forEach(queue::add);
        countUnbound();
    }

    WorkQueue.Result pass(WorkQueue.Task task) {
        String name = task.name();
        NodeDocument node = nodes.current(name).orElse(null);
        if (node == null) {
            known.remove(name);
            facts.forget(name);
            countUnbound();
        }
        if (node == null || !facts.serves(node)) {
            memories.remove(name);
            unplanned.remove(name);
            gauges.remove(name);
            return NOTHING_TO_DO;
        }
        NodeMemory memory = memories.computeIfAbsent(name, _ -> {
            unplanned.add(name);
            return reconciler.newMemory(name, condition -> gauges.update(name, condition));
        });
        if (task.isRetry()) {
            memory.retryRefused();
        }
        NextPass next = reconciler.reconcile(memory, new InvestigationLimits(task.mayInvestigate(), refusedKeys));
        refusedKeys.addAll(memory.refusedKeys());
        if (memory.hasBeenJudged()) {
            known.put(name, node.uid());
            unplanned.remove(name);
        }
        return new WorkQueue.Result(
                next, memory.isFailing(), memory.retryAt(), memory.requestsOfLastPass(), memory.lastPassWrote());
    }

    /** Whether every Node has what the rules ask for, or is paused. */
    boolean isAllRight() {
        return !facts.collector().awaitsFirstAnswers() && queue.isIdle() && gauges.areAllDone();
    }

    /** For each Node that may not be right though its own record says nothing, why. */
    Map<String, Problem> unrecorded() {
        Map<String, Problem> problems = new HashMap<>();
        Stream.concat(queue.queued().stream(), unplanned.stream())
                .forEach(name -> problems.put(name, LeaderReport.PENDING));
        problems.putAll(gauges.unrecorded());
        return problems;
    }

    private boolean isNew(String name) {
        return nodes.current(name)
                .filter(node -> !node.uid().equals(known.get(name))
                        || parts.settings().rules().gate().isOn(node.state()))
                .isPresent();
    }

    private void noteQueueDepth(int depth) {
        parts.queuedNodes().set(hasEnded ? 0 : depth);
        gauges.set(Metric.QUEUED, depth);
    }

    private void countUnbound() {
        gauges.set(Metric.UNBOUND, facts.collector().unboundNodes());
    }
}
