package io.rolecall.daemon.wiring;

import io.micronaut.context.annotation.Factory;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Events;
import io.rolecall.kube.node.Nodes;
import io.rolecall.time.Clocks;
import jakarta.inject.Singleton;
import java.util.Random;
import java.util.random.RandomGenerator;

/** The beans that serve any mode, and whose classes know nothing of Micronaut. */
@Factory
final class SharedBeans {

    @Singleton
    RandomGenerator random() {
        return new Random();
    }

    @Singleton
    Metrics metrics(DaemonOptions options, RuleSet rules) {
        return new Metrics(options.mode() instanceof Mode.Controller, rules);
    }

    @Singleton
    Health health(DaemonOptions options, Metrics metrics, Clocks clocks) {
        return new Health(options.stuckAfter(), metrics, clocks);
    }

    @Singleton
    Nodes nodes(ApiServer api) {
        return new Nodes(api);
    }

    @Singleton
    Events events(ApiServer api) {
        return new Events(api);
    }
}
