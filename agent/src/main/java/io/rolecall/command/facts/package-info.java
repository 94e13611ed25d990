/** {@code facts}, which shows what the rules can read of a machine, or saves that of a fleet. */
@NullMarked
package io.rolecall.command.facts;

import org.jspecify.annotations.NullMarked;
