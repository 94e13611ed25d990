/** {@code check}, which validates a rules file. */
@NullMarked
package io.rolecall.command.check;

import org.jspecify.annotations.NullMarked;
