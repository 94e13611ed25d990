/**
 * One Node's pass, and what is remembered between passes: refusals, fights and problems. Start at {@code NodeReconciler}, which gets
 * Nodes from a {@code NodeStore} and facts from a {@code FactSource}. It knows neither mode, and no cloud.
 */
@NullMarked
package io.rolecall.daemon.reconcile;

import org.jspecify.annotations.NullMarked;
