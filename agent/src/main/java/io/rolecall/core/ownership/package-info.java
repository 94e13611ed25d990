/** Which entries of a Node's record an installation may act on, and how many the Node has room for. */
@NullMarked
package io.rolecall.core.ownership;

import org.jspecify.annotations.NullMarked;
