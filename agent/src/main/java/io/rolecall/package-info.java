/** The entry point, and the list of commands. To follow a tag on its way to a label, start at {@code daemon.reconcile}. */
@NullMarked
package io.rolecall;

import org.jspecify.annotations.NullMarked;
