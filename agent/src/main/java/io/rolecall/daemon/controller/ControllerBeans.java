package io.rolecall.daemon.controller;

import io.micronaut.context.annotation.Factory;
import io.rolecall.cloud.FleetCollector;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.ControllerOptions;
import io.rolecall.daemon.Metric;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.daemon.runtime.EventQueue;
import io.rolecall.daemon.runtime.Instruments;
import io.rolecall.daemon.runtime.Metrics;
import io.rolecall.daemon.runtime.NodeSelection;
import io.rolecall.daemon.runtime.WatchedNodes;
import io.rolecall.kube.NodeTrimmer;
import jakarta.inject.Singleton;

/** Connects the controller's options to the beans that serve any mode. */
@Factory
final class ControllerBeans {
    /** Enough for every Node of the largest cluster to be written twice before any Event can be sent. */
    private static final int WAITING_EVENTS = 10_000;

    @Singleton
    NodeSelection selection(ControllerOptions options, RuleSet rules) {
        return new NodeSelection.Labelled(options.selector(), new NodeTrimmer(rules));
    }

    @Singleton
    EventQueue.Pacing eventPacing(Metrics metrics) {
        return new EventQueue.Pacing(
                WAITING_EVENTS, () -> metrics.value(Metric.QUEUED, "").get() > 0);
    }

    /** The reader outlasts a term, so that losing the Lease for a moment does not reset it. */
    @Singleton
    FleetWork.Parts termParts(
            ControllerOptions options,
            FleetCollector.Settings reading,
            Clouds clouds,
            WatchedNodes fleet,
            Instruments instruments) {
        ReconcileSettings settings = new ReconcileSettings(reading.rules(), options.dryRun());
        return new FleetWork.Parts(
                settings, reading, clouds.openBatchReader(), fleet, options.concurrency(), instruments);
    }
}
