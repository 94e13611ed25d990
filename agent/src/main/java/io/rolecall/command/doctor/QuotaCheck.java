package io.rolecall.command.doctor;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ScopeSelector;
import io.fabric8.kubernetes.api.model.ScopedResourceSelectorRequirement;
import io.rolecall.core.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A dry run shows that there is room for one pod. This counts whether there is for all. */
record QuotaCheck(Setup setup) {
    private static final Set<String> OWN_SCOPES = Set.of("NotTerminating", "NotBestEffort", "PriorityClass");

    /** {@code wanted} is how many pods there should be, and {@code existing} how many there are. */
    List<Check.Finding> judge(List<ResourceQuota> quotas, int wanted, int existing) {
        int needed = Math.max(0, wanted - existing);
        for (ResourceQuota quota : quotas.stream().filter(this::applies).toList()) {
            for (String resource : List.of("pods", "count/pods")) {
                long room = room(quota, resource);
                if (needed > room) {
                    return Check.fail("the ResourceQuota " + quota.getMetadata().getName() + " has room for "
                            + Text.count(room, "more pod") + ", and Rolecall needs " + needed
                            + "; raise it, or use another namespace");
                }
            }
        }
        return Check.pass("no quota in " + setup.namespace() + " stands in the way of " + Text.count(wanted, "pod"));
    }

    private static long room(ResourceQuota quota, String resource) {
        Optional<BigDecimal> limit =
                Optional.ofNullable(quota.getSpec().getHard().get(resource)).map(Quantity::getNumericalAmount);
        BigDecimal used = Optional.ofNullable(quota.getStatus())
                .map(status -> status.getUsed().get(resource))
                .map(Quantity::getNumericalAmount)
                .orElse(BigDecimal.ZERO);
        return limit.map(hard -> Math.max(0, (long) hard.subtract(used).doubleValue()))
                .orElse(Long.MAX_VALUE);
    }

    private boolean applies(ResourceQuota quota) {
        ScopeSelector selector = quota.getSpec().getScopeSelector();
        return OWN_SCOPES.containsAll(quota.getSpec().getScopes())
                && (selector == null || selector.getMatchExpressions().stream().allMatch(this::isMet));
    }

    private boolean isMet(ScopedResourceSelectorRequirement scope) {
        if (!scope.getScopeName().equals("PriorityClass")) {
            return OWN_SCOPES.contains(scope.getScopeName());
        }
        return switch (scope.getOperator()) {
            case "In" -> scope.getValues().contains(setup.priorityClass());
            case "NotIn" -> !scope.getValues().contains(setup.priorityClass());
            case "Exists" -> !setup.priorityClass().isEmpty();
            default -> setup.priorityClass().isEmpty();
        };
    }
}
