/** What this process is given: its environment, its host's name, its heap and its standard streams. */
@NullMarked
package io.rolecall.process;

import org.jspecify.annotations.NullMarked;
