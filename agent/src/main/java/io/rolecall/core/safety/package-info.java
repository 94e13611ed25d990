/**
 * Decides whether a plan goes ahead, waits or is held, and what a Node gets meanwhile. The time and the census of the other
 * Nodes are inputs, so it is as pure as the planner. It uses the rest of the core alone.
 */
@NullMarked
package io.rolecall.core.safety;

import org.jspecify.annotations.NullMarked;
