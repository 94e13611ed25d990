/** Logback, set up in code: one line for each event, on standard error. */
@NullMarked
package io.rolecall.logging;

import org.jspecify.annotations.NullMarked;
