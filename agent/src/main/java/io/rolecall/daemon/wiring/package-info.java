/** The Micronaut beans that both modes have. */
@NullMarked
package io.rolecall.daemon.wiring;

import org.jspecify.annotations.NullMarked;
