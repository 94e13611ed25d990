package io.rolecall.cloud;

import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;

/** What a reader needs in order to reach its cloud. */
public record CloudAccess(CloudSettings settings, Environment environment, Transport transport, Clocks clocks) {}
