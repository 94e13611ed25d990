/** Reads the facts of many machines from a cloud's API: continually for the controller, and once for a command. */
@NullMarked
package io.rolecall.cloud.batch;

import org.jspecify.annotations.NullMarked;
