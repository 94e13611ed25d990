/** Where a command gets facts: from this machine, from a cloud's API, or from a snapshot. */
@NullMarked
package io.rolecall.cli.facts;

import org.jspecify.annotations.NullMarked;
