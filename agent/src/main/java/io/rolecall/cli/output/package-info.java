/** Colour, tables, streamed JSON and progress. It knows nothing of what is printed. */
@NullMarked
package io.rolecall.cli.output;

import org.jspecify.annotations.NullMarked;
