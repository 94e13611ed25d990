/**
 * The running agent. {@code NodeReconciler} does the work on each Node, through {@code NodeStore} and {@code FactSource}; the
 * classes marked {@code AgentMode} supply those for one Node and its own machine.
 */
@NullMarked
package io.rolecall.daemon;

import org.jspecify.annotations.NullMarked;
