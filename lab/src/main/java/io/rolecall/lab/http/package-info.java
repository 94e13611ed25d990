/** Loopback servers that record their requests and fail on demand. */
@NullMarked
package io.rolecall.lab.http;

import org.jspecify.annotations.NullMarked;
