package io.rolecall.daemon;

import io.micronaut.context.ApplicationContext;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.client.ApiServer;

/** The agent or the controller. Its Micronaut context builds its parts from the arguments, and stops them when it is closed. */
public final class Daemon implements AutoCloseable {
    /** The work of the main thread. Each mode's package has the one bean of this type. */
    public interface MainLoop {
        void run() throws InterruptedException;
    }

    private final ApplicationContext context;

    /** The caller closes {@code clouds} and {@code api}, after the daemon. */
    public Daemon(DaemonOptions options, RuleSet rules, Clouds clouds, ApiServer api) {
        String environment = switch (options.mode()) {
            case Mode.Agent _ -> Mode.AGENT;
            case Mode.Controller _ -> Mode.CONTROLLER;
        };
        // Deducing the environment would probe the network, and every setting is already among the singletons.
        context = ApplicationContext.builder()
                .environments(environment)
                .deduceEnvironment(false)
                .deduceCloudEnvironment(false)
                .enableDefaultPropertySources(false)
                .bootstrapEnvironment(false)
                .singletons(options, options.mode(), rules, clouds, clouds.clocks(), api)
                .start();
    }

    /** Works on this thread until it is interrupted or, with {@code --once}, the work is done. */
    public void run() throws InterruptedException {
        context.getBean(MainLoop.class).run();
    }

    @Override
    public void close() {
        context.close();
    }
}
