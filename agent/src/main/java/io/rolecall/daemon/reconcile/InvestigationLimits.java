package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Key;
import java.util.Set;

/**
 * How a pass may find the cause of a refusal.
 *
 * @param mayDryRun whether the fleet's budget allows for the dry runs that find it for certain
 * @param refusedElsewhere the keys that have been refused on other Nodes, which are the best guess without any
 */
public record InvestigationLimits(boolean mayDryRun, Set<Key> refusedElsewhere) {
    static final InvestigationLimits FULL = new InvestigationLimits(true, Set.of());
}
