/** The controller's Lease: the election that it decides, and the report that the leader keeps on it. */
@NullMarked
package io.rolecall.kube.lease;

import org.jspecify.annotations.NullMarked;
