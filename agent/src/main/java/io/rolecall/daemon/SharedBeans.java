package io.rolecall.daemon;

import io.micronaut.context.annotation.Factory;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Events;
import io.rolecall.kube.Nodes;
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
    Nodes nodes(ApiServer api) {
        return new Nodes(api);
    }

    @Singleton
    Events events(ApiServer api) {
        return new Events(api);
    }
}
