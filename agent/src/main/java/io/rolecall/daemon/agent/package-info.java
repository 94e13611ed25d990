/** What only the agent has: one Node's loop, and the reading of its own machine. */
@Configuration
@Requires(env = Mode.AGENT)
@NullMarked
package io.rolecall.daemon.agent;

import io.micronaut.context.annotation.Configuration;
import io.micronaut.context.annotation.Requires;
import io.rolecall.daemon.Mode;
import org.jspecify.annotations.NullMarked;
