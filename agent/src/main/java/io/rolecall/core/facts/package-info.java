/** What the cloud says about a machine, and what it has not said. */
@NullMarked
package io.rolecall.core.facts;

import org.jspecify.annotations.NullMarked;
