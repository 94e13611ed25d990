package io.rolecall.daemon;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * How one controller is to run.
 *
 * @param selector the labels of the Nodes to serve; empty for all
 * @param once whether to stop as soon as every Node is right
 * @param resync how long one watch runs, and so how long one that has gone silent can hide a change
 * @param stuckAfter how long a worker may go without progress before {@code /healthz} fails
 * @param concurrency how many Nodes are worked on at once
 */
public record ControllerOptions(
        String selector,
        boolean once,
        boolean dryRun,
        Optional<InetSocketAddress> listen,
        Duration resync,
        Duration stuckAfter,
        boolean checkPolicy,
        boolean leaderElection,
        int concurrency)
        implements DaemonOptions {

    /** A dry run writes nothing, and must never take the Lease from the controller that does the work. */
    public boolean needsLease() {
        return leaderElection && !dryRun;
    }
}
