/** The list of clouds. It tells which one a machine is in, without dialling any, and opens its readers. */
@NullMarked
package io.rolecall.cloud.providers;

import org.jspecify.annotations.NullMarked;
