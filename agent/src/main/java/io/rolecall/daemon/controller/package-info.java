/** What only the controller has: the leader's term, its queue and workers, and the reading of many machines. */
@Configuration
@Requires(env = Mode.CONTROLLER)
@NullMarked
package io.rolecall.daemon.controller;

import io.micronaut.context.annotation.Configuration;
import io.micronaut.context.annotation.Requires;
import io.rolecall.daemon.Mode;
import org.jspecify.annotations.NullMarked;
