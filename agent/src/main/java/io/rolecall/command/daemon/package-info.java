/** {@code run} and {@code controller}, which start a daemon. */
@NullMarked
package io.rolecall.command.daemon;

import org.jspecify.annotations.NullMarked;
