package io.rolecall.command.doctor;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ScopeSelector;
import io.fabric8.kubernetes.api.model.ScopedResourceSelectorRequirement;
import io.rolecall.core.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A dry run shows that there is room for one pod. This counts whether there is for all. */
record QuotaCheck(Setup setup) {
    private static final Set<String> OWN_SCOPES = Set.of("NotTerminating", "NotBestEffort", "PriorityClass");

    /** {@code wanted} is how many pods there should be, and {@code existing} how many there are. */
    List<Check.Finding> judge(List<ResourceQuota> quotas, int wanted, int existing) {
        int needed = Math.max(0, wanted - existing);
        for (ResourceQuota quota : quotas.stream().filter(this::applies).toList()) {
            for (String resource : new TreeSet<>(quota.getSpec().getHard().keySet())) {
                BigDecimal each = takenByOnePod(resource);
                BigDecimal left = left(quota, resource);
                if (needed > 0 && each.multiply(BigDecimal.valueOf(needed)).compareTo(left) > 0) {
                    return Check.fail("the ResourceQuota " + quota.getMetadata().getName() + " has room for "
                            + Text.count(left.divideToIntegralValue(each).longValue(), "more pod")
                            + (resource.endsWith("pods") ? "" : " in its " + resource) + ", and Rolecall needs "
                            + needed + "; raise it, or use another namespace");
                }
            }
        }
        return Check.pass("no quota in " + setup.namespace() + " stands in the way of " + Text.count(wanted, "pod"));
    }

    private BigDecimal takenByOnePod(String resource) {
        if (resource.equals("pods") || resource.equals("count/pods")) {
            return BigDecimal.ONE;
        }
        String name = resource.replaceFirst("^(requests|limits)\\.", "");
        return setup.pod().spec().getContainers().stream()
                .flatMap(container -> Stream.ofNullable(container.getResources()))
                // A request that is left out is the same as the limit.
                .flatMap(asked -> Stream.ofNullable(
                        resource.startsWith("limits.")
                                ? asked.getLimits().get(name)
                                : asked.getRequests()
                                        .getOrDefault(name, asked.getLimits().get(name))))
                .map(Quantity::getNumericalAmount)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal left(ResourceQuota quota, String resource) {
        BigDecimal used = Optional.ofNullable(quota.getStatus())
                .map(status -> status.getUsed().get(resource))
                .map(Quantity::getNumericalAmount)
                .orElse(BigDecimal.ZERO);
        return requireNonNull(quota.getSpec().getHard().get(resource))
                .getNumericalAmount()
                .subtract(used)
                .max(BigDecimal.ZERO);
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
