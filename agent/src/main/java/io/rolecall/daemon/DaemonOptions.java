package io.rolecall.daemon;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * How a daemon is to run.
 *
 * @param once whether to stop as soon as every Node that it serves is right
 * @param resync how long one watch runs, and so how long one that has gone silent can hide a change
 * @param stuckAfter how long a loop may go without progress before {@code /healthz} fails
 */
public record DaemonOptions(
        Mode mode,
        boolean once,
        boolean dryRun,
        Optional<InetSocketAddress> listen,
        Duration resync,
        Duration stuckAfter,
        boolean checkPolicy) {}
