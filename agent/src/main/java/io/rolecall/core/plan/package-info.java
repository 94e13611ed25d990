/** From rules, facts and a Node to one set of changes. Start at {@link io.rolecall.core.plan.Planner}. */
@NullMarked
package io.rolecall.core.plan;

import org.jspecify.annotations.NullMarked;
