/** {@code status}, which shows how each Node stands. */
@NullMarked
package io.rolecall.command.status;

import org.jspecify.annotations.NullMarked;
