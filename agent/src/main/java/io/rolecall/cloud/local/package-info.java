/** Keeps the facts of this process's own machine up to date, for the agent. */
@NullMarked
package io.rolecall.cloud.local;

import org.jspecify.annotations.NullMarked;
