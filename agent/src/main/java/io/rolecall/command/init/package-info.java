/** {@code init}, which drafts a rules file from a fleet. The reasoning is in {@code core.inference}. */
@NullMarked
package io.rolecall.command.init;

import org.jspecify.annotations.NullMarked;
