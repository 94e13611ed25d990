/** Reads YAML and JSON files however they were saved, within limits, and keeps each value's place for errors. */
@NullMarked
package io.rolecall.config.yaml;

import org.jspecify.annotations.NullMarked;
