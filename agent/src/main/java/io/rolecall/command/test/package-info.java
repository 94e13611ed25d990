/** {@code test}, which tries the rules on made-up machines. */
@NullMarked
package io.rolecall.command.test;

import org.jspecify.annotations.NullMarked;
