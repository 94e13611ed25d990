/** What the commands share: their common flags, the session that opens the cluster and the clouds, and the terminal. */
@NullMarked
package io.rolecall.cli;

import org.jspecify.annotations.NullMarked;
