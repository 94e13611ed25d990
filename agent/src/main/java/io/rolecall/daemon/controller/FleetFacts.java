package io.rolecall.daemon.controller;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.core.facts.Source;
import io.rolecall.core.plan.Binding;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.observe.CloudReadLog;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.reconcile.FactSource;
import io.rolecall.daemon.reconcile.RefreshRequests;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Signal;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's {@link FactSource}: what a {@link FleetCollector} knows of each Node. It has no thread, and makes no call itself. */
final class FleetFacts implements FactSource {
    private static final Logger LOG = LoggerFactory.getLogger(FleetFacts.class);

    private final FleetCollector.Settings reading;
    private final BatchReader reader;
    private final FleetCollector collector;
    private final Predicate<String> isNew;
    private final RefreshRequests requests = new RefreshRequests();
    private final CloudReadLog reads;
    private final Set<String> assumptionsLogged = ConcurrentHashMap.newKeySet();

    /** Raised when a call may have become due. */
    final Signal callsChanged = new Signal();

    FleetFacts(FleetCollector.Settings reading, BatchReader reader, Predicate<String> isNew, Instruments instruments) {
        this.reading = reading;
        this.reader = reader;
        this.isNew = isNew;
        reads = new CloudReadLog(instruments);
        collector = new FleetCollector(reading, reader::scope, instruments.clocks(), instruments.random());
    }

    /** Whether to reconcile a Node at all. One that cannot be read is always reported. */
    boolean serves(NodeDocument node) {
        BooleanSupplier isBound = () -> observe(node).binding().state() == Binding.State.BOUND;
        try {
            return node.unreadable().isPresent() || reading.verifier().serves(reading.rules(), node.state(), isBound);
        } catch (RuntimeException bug) {
            // The Node's pass meets the same bug when it asks for the facts, and reports it as a problem of the Node.
            return true;
        }
    }

    @Override
    public LatestFacts factsFor(NodeDocument node) {
        Verifier verifier = reading.verifier();
        RuleSet rules = reading.rules();
        if (!verifier.isNeeded(rules, node.state())) {
            forget(node.name());
            return new LatestFacts(verifier.pending().facts());
        }
        FleetCollector.Known known = observe(node);
        return new LatestFacts(
                        known.binding().facts(),
                        known.binding().constraints(rules.gate(), node.state()),
                        known.freshness(),
                        known.inOutage())
                .with(known.problems());
    }

    @Override
    public void readAgain(NodeDocument node) {
        collector.expedite(node.name());
        callsChanged.raise();
    }

    void forget(String name) {
        collector.forget(name);
        requests.forget(name);
    }

    /** Says which calls are due. Each has to be handed to {@link #read}, and its answers to {@link #finish}. */
    FleetCollector collector() {
        return collector;
    }

    /** Waits for the cloud. */
    List<Lookup> read(FleetCollector.Call call) {
        return reader.tryRead(call.queries());
    }

    /** Gives the names of the Nodes whose facts have changed. */
    List<String> finish(FleetCollector.Call call, List<Lookup> lookups) {
        lookups.stream()
                .flatMap(lookup -> lookup.assumption().stream())
                .filter(assumptionsLogged::add)
                .forEach(text -> LOG.warn("{}", text));
        // One call gives a machine's metadata and its tags together, and is counted under the tags.
        if (tookRequest(call, lookups)) {
            reads.record(
                    Source.TAGS,
                    lookups.stream()
                            .flatMap(lookup -> lookup.failure().stream())
                            .findFirst(),
                    true);
        }
        return collector.finish(call, lookups, reader.restAfter(call.queries(), reading.refresh()));
    }

    /** A Node that names no machine, or one that cannot be looked up, gets its answer with no request. */
    private boolean tookRequest(FleetCollector.Call call, List<Lookup> lookups) {
        return !reader.scope(call.queries().getFirst()).equals(BatchReader.Scope.NO_REQUEST)
                && !lookups.stream()
                        .allMatch(lookup -> lookup instanceof Lookup.Missing missing && !missing.mayAppear());
    }

    private FleetCollector.Known observe(NodeDocument node) {
        FleetCollector.Known known = collector.observe(
                node.uid(),
                node.state(),
                isNew.test(node.name()) ? FleetCollector.Lane.NEW : FleetCollector.Lane.ROUTINE);
        boolean asked = requests.isNewlyAsked(node);
        if (asked) {
            collector.expedite(node.name());
        }
        // The group's tags are pending both for a machine that has never been read and for one whose rules
        // have just come to need them. Either way the collector has queued a read, which the dispatcher has
        // to hear of.
        if (asked || known.binding().facts().groupTags().isPending()) {
            callsChanged.raise();
        }
        return known;
    }
}
