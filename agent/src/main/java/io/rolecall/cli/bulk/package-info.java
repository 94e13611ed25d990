/** What the commands that write to many Nodes share: asking first, pacing the writes, and reporting them. */
@NullMarked
package io.rolecall.cli.bulk;

import org.jspecify.annotations.NullMarked;
