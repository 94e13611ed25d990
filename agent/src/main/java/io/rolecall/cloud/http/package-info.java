/** Sends every request to a cloud, within limits on its time and size. */
@NullMarked
package io.rolecall.cloud.http;

import org.jspecify.annotations.NullMarked;
