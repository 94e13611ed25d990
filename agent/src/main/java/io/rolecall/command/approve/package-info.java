/** {@code approve}, which lets held or waiting plans go ahead. */
@NullMarked
package io.rolecall.command.approve;

import org.jspecify.annotations.NullMarked;
