/** A Node as the planner sees it: labels, taints, and the {@link io.rolecall.core.node.Ledger}, which is Rolecall's record on it. */
@NullMarked
package io.rolecall.core.node;

import org.jspecify.annotations.NullMarked;
