/** Google Compute Engine: its metadata server, and the Compute API. */
@NullMarked
package io.rolecall.cloud.gce;

import org.jspecify.annotations.NullMarked;
