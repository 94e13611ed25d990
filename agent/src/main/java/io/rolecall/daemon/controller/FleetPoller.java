package io.rolecall.daemon.controller;

import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.Instruments;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Makes the calls to the cloud that a term's {@link FleetFacts} ask for, on threads of its own. */
final class FleetPoller {
    /** Each scope has one call at a time in a lane, so one region or resource group that hangs takes only one of these. */
    private static final int CALLS_PER_LANE = 4;

    private final FleetWork work;
    private final FleetFacts facts;
    private final InstantSource clock;
    private final BackgroundLoop dispatcher;
    private final ExecutorService calls = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("cloud-call").daemon().factory());
    private final Map<FleetCollector.Lane, Semaphore> free = new EnumMap<>(FleetCollector.Lane.class);

    FleetPoller(FleetWork work, Instruments instruments) {
        this.work = work;
        facts = work.facts();
        clock = instruments.clocks().steady();
        dispatcher = instruments.loop("cloud", this::dispatch);
        Stream.of(FleetCollector.Lane.values()).forEach(lane -> free.put(lane, new Semaphore(CALLS_PER_LANE)));
    }

    void start() {
        dispatcher.start();
    }

    void stop() {
        dispatcher.stop();
        calls.shutdownNow();
    }

    private void dispatch() throws InterruptedException {
        FleetCollector collector = facts.collector();
        Instant next = Instant.MAX;
        for (Map.Entry<FleetCollector.Lane, Semaphore> lane : free.entrySet()) {
            Semaphore permits = lane.getValue();
            while (permits.availablePermits() > 0) {
                FleetCollector.Call call = collector.nextCall(lane.getKey()).orElse(null);
                if (call == null) {
                    next = collector
                            .nextDue(lane.getKey())
                            .filter(next::isAfter)
                            .orElse(next);
                    break;
                }
                permits.acquire();
                calls.execute(() -> make(call, permits));
            }
        }
        facts.callsChanged.awaitUntil(next, clock);
    }

    private void make(FleetCollector.Call call, Semaphore permits) {
        try {
            List<Lookup> lookups = facts.read(call);
            if (!calls.isShutdown()) {
                work.answered(call, lookups);
            }
        } finally {
            permits.release();
            facts.callsChanged.raise();
        }
    }
}
