/** {@code pause} and {@code resume}, which stop and restart all changes to the chosen Nodes. */
@NullMarked
package io.rolecall.command.pause;

import org.jspecify.annotations.NullMarked;
