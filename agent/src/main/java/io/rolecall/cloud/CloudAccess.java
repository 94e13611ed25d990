package io.rolecall.cloud;

import io.rolecall.support.Clocks;
import io.rolecall.support.Environment;

/** What a reader needs in order to reach its cloud. */
public record CloudAccess(CloudSettings settings, Environment environment, Transport transport, Clocks clocks) {}
