package io.rolecall.daemon.controller;

import io.micronaut.context.annotation.Factory;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.EventQueue;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.daemon.watch.NodeSelection;
import io.rolecall.daemon.watch.WatchedNodes;
import io.rolecall.kube.node.NodeTrimmer;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicInteger;

/** Connects the controller's options to the beans that serve any mode. */
@Factory
final class ControllerBeans {
    /** Enough for every Node of the largest cluster to be written twice before any Event can be sent. */
    private static final int WAITING_EVENTS = 10_000;

    @Singleton
    NodeSelection selection(Mode.Controller mode, RuleSet rules) {
        return new NodeSelection.Labelled(mode.selector(), new NodeTrimmer(rules));
    }

    /** How many Nodes wait for a worker, in whichever term is running. */
    @Singleton
    AtomicInteger queuedNodes() {
        return new AtomicInteger();
    }

    @Singleton
    EventQueue.Pacing eventPacing(AtomicInteger queuedNodes) {
        return new EventQueue.Pacing(WAITING_EVENTS, () -> queuedNodes.get() > 0);
    }

    /** The reader outlasts a term, so that losing the Lease for a moment does not reset it. */
    @Singleton
    FleetWork.Parts termParts(
            DaemonOptions options,
            Mode.Controller mode,
            RuleSet rules,
            Clouds clouds,
            WatchedNodes fleet,
            AtomicInteger queuedNodes,
            Instruments instruments) {
        FleetCollector.Settings reading =
                new FleetCollector.Settings(rules, mode.verifier(), mode.refresh(), clouds::cloudOf);
        return new FleetWork.Parts(
                new ReconcileSettings(rules, options.dryRun()),
                reading,
                clouds.openBatchReader(),
                fleet,
                mode.concurrency(),
                queuedNodes,
                instruments);
    }
}
