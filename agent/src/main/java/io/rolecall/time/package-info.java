/** The two clocks, durations as users write them, and the pacing of work: backoff, token buckets and delay queues. */
@NullMarked
package io.rolecall.time;

import org.jspecify.annotations.NullMarked;
