/** What this process is given: its environment, its host's name and its standard streams. */
@NullMarked
package io.rolecall.process;

import org.jspecify.annotations.NullMarked;
