package io.rolecall.daemon.agent;

import io.rolecall.daemon.Daemon;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.ProbeServer;
import io.rolecall.daemon.watch.WatchedNodes;
import io.rolecall.time.Signal;
import jakarta.inject.Singleton;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the watch of the agent's Node and runs its loop, and says so while the Node has yet to register. */
@Singleton
final class Agent implements Daemon.MainLoop {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final String name;
    private final CloudPoller cloud;
    private final WatchedNodes nodes;
    private final ProbeServer probes;
    private final AgentLoop loop;
    private final Health health;
    private final Signal changed;
    private boolean wasAbsent;

    Agent(
            Mode.Agent mode,
            CloudPoller cloud,
            WatchedNodes nodes,
            ProbeServer probes,
            AgentLoop loop,
            Health health,
            Signal changed) {
        name = mode.nodeName();
        this.cloud = cloud;
        this.nodes = nodes;
        this.probes = probes;
        this.loop = loop;
        this.health = health;
        this.changed = changed;
    }

    @Override
    public void run() throws InterruptedException {
        cloud.start();
        nodes.setListener(_ -> look());
        nodes.start(this::look);
        probes.start();
        loop.run();
    }

    private synchronized void look() {
        boolean absent = nodes.current(name).isEmpty();
        if (absent) {
            health.notReady("Node " + name + " does not exist yet");
        }
        if (absent && !wasAbsent) {
            LOG.info("waiting for Node {} to register", name);
        }
        wasAbsent = absent;
        changed.raise();
    }
}
