/** JSON as Jackson's trees. */
@NullMarked
package io.rolecall.json;

import org.jspecify.annotations.NullMarked;
