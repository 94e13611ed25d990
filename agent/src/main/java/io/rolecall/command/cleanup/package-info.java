/** {@code cleanup}, which takes back everything that Rolecall has set. */
@NullMarked
package io.rolecall.command.cleanup;

import org.jspecify.annotations.NullMarked;
