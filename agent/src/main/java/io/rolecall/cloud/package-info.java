/**
 * What a cloud has to provide, and what all clouds share. Start at {@code CloudProvider}. {@code ReadPolicy} says when a cloud is
 * asked again.
 */
@NullMarked
package io.rolecall.cloud;

import org.jspecify.annotations.NullMarked;
