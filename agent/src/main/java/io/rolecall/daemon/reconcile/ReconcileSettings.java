package io.rolecall.daemon.reconcile;

import io.rolecall.core.rules.RuleSet;

/**
 * What the {@link NodeReconciler} is to do.
 *
 * @param dryRun whether to log the changes instead of making them
 */
public record ReconcileSettings(RuleSet rules, boolean dryRun) {}
