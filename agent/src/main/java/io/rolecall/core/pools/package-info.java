/** How the tools that make clusters name a node's pool. {@code init}, {@code doctor} and {@code plan} all go by it. */
@NullMarked
package io.rolecall.core.pools;

import org.jspecify.annotations.NullMarked;
