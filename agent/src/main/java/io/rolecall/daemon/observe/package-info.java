/** How a running process is observed: its metrics, its probes and its Events, and the loops whose health they show. */
@NullMarked
package io.rolecall.daemon.observe;

import org.jspecify.annotations.NullMarked;
