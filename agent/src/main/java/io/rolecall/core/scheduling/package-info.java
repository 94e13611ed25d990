/** Enough of the scheduler's rules to tell which pods a taint would keep off a node. */
@NullMarked
package io.rolecall.core.scheduling;

import org.jspecify.annotations.NullMarked;
