package io.rolecall.daemon;

import io.rolecall.core.plan.Verifier;
import java.time.Duration;

/** Which daemon a process is, with the options that only that one has. */
public sealed interface Mode {
    /** The Micronaut environments. Each mode's package has beans only in its own. */
    String AGENT = "agent";

    String CONTROLLER = "controller";

    record Agent(String nodeName) implements Mode {}

    /**
     * The controller's options.
     *
     * @param selector the labels of the Nodes to serve; empty for all
     * @param concurrency how many Nodes are worked on at once
     * @param refresh how often each machine is read again
     */
    record Controller(String selector, boolean leaderElection, int concurrency, Verifier verifier, Duration refresh)
            implements Mode {}
}
