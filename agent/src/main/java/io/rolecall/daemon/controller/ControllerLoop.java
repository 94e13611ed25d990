package io.rolecall.daemon.controller;

import io.rolecall.core.Text;
import io.rolecall.core.node.Problem;
import io.rolecall.daemon.Daemon;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.ApiserverBackoff;
import io.rolecall.daemon.observe.BackgroundLoop;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.ProbeServer;
import io.rolecall.daemon.reconcile.AdmissionPolicyCheck;
import io.rolecall.daemon.watch.WatchedNodes;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.lease.LeaderElection;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.process.HeapTrimmer;
import io.rolecall.process.HostName;
import io.rolecall.time.Signal;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the Nodes listed on every replica, and runs a {@link LeaderTerm} on the one that holds the Lease. */
@Singleton
final class ControllerLoop implements Daemon.MainLoop, LeaderElection.Observer {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerLoop.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_LOOKS_FOR_ONCE = Duration.ofMillis(50);

    private final DaemonOptions options;
    private final boolean needsLease;
    private final FleetWork.Parts parts;
    private final WatchedNodes fleet;
    private final Instruments instruments;
    private final String identity;
    private final LeaderElection election;
    private final BackgroundLoop candidacy;
    private final ApiserverBackoff leaseTrouble;
    private final AdmissionPolicyCheck policyCheck;
    private final ProbeServer probes;
    private final HeapTrimmer heap = new HeapTrimmer();
    private @Nullable LeaderTerm term;

    /** The work of the term, once that has started. It is read without the lock, which starting a term holds for a while. */
    private volatile @Nullable FleetWork work;

    private boolean stopped;
    private Instant nextPolicyCheck = Instant.MIN;

    ControllerLoop(
            DaemonOptions options,
            Mode.Controller mode,
            FleetWork.Parts parts,
            WatchedNodes fleet,
            ApiServer api,
            AdmissionPolicyCheck policyCheck,
            ProbeServer probes) {
        this.policyCheck = policyCheck;
        this.probes = probes;
        this.options = options;
        // A dry run writes nothing, and must never take the Lease from the controller that does the work.
        needsLease = mode.leaderElection() && !options.dryRun();
        this.parts = parts;
        this.fleet = fleet;
        instruments = parts.instruments();
        // Pods on the host's network have their node's name, and a restarted pod is not the holder that it was.
        identity = HostName.get().orElse("rolecall") + "_" + UUID.randomUUID();
        String namespace = api.namespace().orElse("default");
        election = new LeaderElection(
                api, namespace, parts.settings().rules().installation(), identity, instruments.clocks(), this);
        candidacy = instruments.loop("election", election::standForOneTerm);
        leaseTrouble = instruments.backoff("reach the Lease in the namespace " + namespace);
    }

    @Override
    public void run() throws InterruptedException {
        probes.start();
        Signal listed = new Signal();
        fleet.start(listed::raise);
        listed.await();
        instruments.health().ready();
        LOG.info("watching {}", Text.count(fleet.size(), "Node"));
        if (needsLease) {
            candidacy.start();
        } else {
            startedLeading();
        }
        BackgroundLoop.repeat("controller", instruments.health(), this::look, () -> !isFinished());
    }

    /** The work stops before the Lease is given up, so that the next leader does not overlap with this one. */
    @PreDestroy
    void stop() {
        synchronized (this) {
            stopped = true;
            stoppedLeading();
        }
        election.resign();
        candidacy.stop();
        LOG.info("stopping; every Node keeps its labels and taints");
    }

    private synchronized boolean isFinished() {
        return options.once() && term != null && term.work().isAllRight();
    }

    private void look() throws InterruptedException {
        Thread.sleep(options.once() ? BETWEEN_LOOKS_FOR_ONCE : BETWEEN_LOOKS);
        heap.trimIfGrown();
        Instant now = instruments.clocks().steady().instant();
        List<NodeDocument> nodes = now.isBefore(nextPolicyCheck) ? List.of() : fleet.all();
        if (nodes.isEmpty()) {
            return;
        }
        // A missing policy is about no one Node, so it goes in the leader's report and not on each of them.
        List<Problem> before = policyCheck.findings();
        nextPolicyCheck = policyCheck
                .runIfDue(nodes.get(instruments.random().nextInt(nodes.size())), now)
                .orElse(Instant.MAX);
        instruments.health().resting();
        if (!policyCheck.findings().equals(before)) {
            policyCheck.findings().forEach(problem -> LOG.warn("{}", problem.describe()));
        }
    }

    @Override
    public synchronized void startedLeading() {
        if (term == null && !stopped) {
            LOG.info(needsLease ? "leading, as {}" : "working without the Lease, as {}", identity);
            term = new LeaderTerm(parts, fleet, () -> !needsLease || election.mayWork());
            term.start();
            work = term.work();
        }
    }

    @Override
    public synchronized void stoppedLeading() {
        if (term != null) {
            work = null;
            term.stop();
            term = null;
            if (!stopped) {
                LOG.warn(
                        "no longer leading, since the Lease could not be renewed in time or the work could not start; standing by");
            }
        }
    }

    @Override
    public void leaderIs(@Nullable String leader) {
        if (leader != null && !leader.isEmpty() && !leader.equals(identity)) {
            LOG.info("standing by, since {} leads", leader);
        }
    }

    @Override
    public LeaderReport report() {
        FleetWork current = work;
        return current == null
                ? LeaderReport.STARTING
                : LeaderReport.of(
                        Stream.concat(fleet.problem().stream(), policyCheck.findings().stream())
                                .toList(),
                        current.unrecorded());
    }

    @Override
    public void reached() {
        leaseTrouble.succeeded();
    }

    /** The elector keeps its own pace, so the delay is not needed here. */
    @Override
    public void failed(ApiException failure) {
        Duration _ = leaseTrouble.failed(failure);
    }
}
