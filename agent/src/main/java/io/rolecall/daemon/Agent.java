package io.rolecall.daemon;

import io.micronaut.context.ApplicationContext;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.ApiServer;
import io.rolecall.support.Clocks;
import io.rolecall.support.Signal;

/** One agent, wired and closed by a Micronaut context of its own. */
public final class Agent implements AutoCloseable {
    private final ApplicationContext context;
    private final AgentOptions options;
    private final CloudLoop cloud;

    /** Begins to read the cloud at once. */
    public Agent(AgentOptions options, RuleSet rules, Clouds clouds, ApiServer api) {
        this.options = options;

        Metrics metrics = new Metrics();
        Clocks clocks = clouds.clocks();
        Health health = new Health(options, metrics, clocks);
        Signal wakeReconciler = new Signal();
        // The cloud has the longest way to its first answer, so it sets out before the context is built.
        cloud = new CloudLoop(options, rules, clouds, metrics, health, wakeReconciler);
        cloud.start();
        // Deducing the environment would probe the network, and every setting is already in the arguments.
        context = ApplicationContext.builder()
                .deduceEnvironment(false)
                .deduceCloudEnvironment(false)
                .enableDefaultPropertySources(false)
                .bootstrapEnvironment(false)
                .singletons(options, rules, api, clocks, metrics, health, wakeReconciler, cloud)
                .start();
    }

    /** Reconciles on this thread until it is interrupted or, for {@code once}, the node is right. */
    public void run() throws InterruptedException {
        context.getBean(NodeWatch.class).start();

        options.listen().ifPresent(address -> context.getBean(ProbeServer.class).start(address));
        context.getBean(Loop.class).run();
    }

    @Override
    public void close() {
        context.close();
        cloud.stop();
    }
}
