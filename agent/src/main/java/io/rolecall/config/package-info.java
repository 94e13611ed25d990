/** Reads and validates the rules file. Start at {@link io.rolecall.config.RulesFile}. */
@NullMarked
package io.rolecall.config;

import org.jspecify.annotations.NullMarked;
