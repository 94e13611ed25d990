/** What rules would do to one Node or to a fleet, and to its pods, as the commands work it out and show it. */
@NullMarked
package io.rolecall.cli.preview;

import org.jspecify.annotations.NullMarked;
