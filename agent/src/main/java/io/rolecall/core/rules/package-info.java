/** The rules as values: what they match, what they ask for, and what they may touch. */
@NullMarked
package io.rolecall.core.rules;

import org.jspecify.annotations.NullMarked;
