/** A package for each command, with its flags, its logic and its report. */
@NullMarked
package io.rolecall.command;

import org.jspecify.annotations.NullMarked;
