/** Starts the agent or the controller. Micronaut builds either from the packages below this one. */
@NullMarked
package io.rolecall.daemon;

import org.jspecify.annotations.NullMarked;
