/** Keeps the latest copy of each Node, by a list and then one watch after another. */
@NullMarked
package io.rolecall.daemon.watch;

import org.jspecify.annotations.NullMarked;
