package io.rolecall.daemon;

import io.micronaut.context.annotation.Requires;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a bean that exists only for {@code rolecall run}. A bean with no such mark serves any mode. */
@Retention(RetentionPolicy.SOURCE)
@Requires(env = AgentMode.ENVIRONMENT)
@interface AgentMode {
    String ENVIRONMENT = "agent";
}
