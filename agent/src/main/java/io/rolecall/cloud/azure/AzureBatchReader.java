package io.rolecall.cloud.azure;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.process.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds Nodes' machines in Resource Manager. A scope is one uniform scale set, or the other VMs of one resource group. */
final class AzureBatchReader implements BatchReader {
    /** Up to this many machines are read singly, which has a far higher rate limit than listing them all has. */
    private static final int MAX_SINGLE_READS = 3;

    /** New machines are a few of many in their set, so they are read singly for as long as that takes only seconds. */
    private static final int MAX_SINGLE_READS_OF_NEW = 25;

    private static final Duration NEW = Duration.ofMinutes(1);

    private static final Lookup MALFORMED = new Lookup.Missing(
            "the Node's providerID is not an Azure machine's resource id; have the cloud controller or the kubelet set one",
            false);
    private static final Lookup NOT_SHOWN = new Lookup.Missing(
            "Resource Manager does not show the Node's machine; if it is not new, check that it still exists", true);

    private static final Lookup NO_ID = new Lookup.Missing(
            "the Node has no providerID, or one that is not an Azure machine's resource id; have the cloud controller set one, or set AZURE_SUBSCRIPTION_ID and AZURE_RESOURCE_GROUP so that the machine is found by its name",
            true);

    private final CloudAccess access;
    private final boolean onThisCloud;
    private final Map<String, ReadLimits> limitsByScope = new ConcurrentHashMap<>();
    private @Nullable ResourceManager resourceManager;

    AzureBatchReader(CloudAccess access, boolean onThisCloud) {
        this.access = access;
        this.onThisCloud = onThisCloud;
    }

    @Override
    public Scope scope(Query query) {
        return locate(query)
                .map(id -> new Scope(scopeName(id), Integer.MAX_VALUE))
                .orElse(Scope.NO_REQUEST);
    }

    @Override
    public List<Lookup> read(List<Query> batch) throws CloudException {
        List<MachineId> ids =
                batch.stream().flatMap(query -> locate(query).stream()).toList();
        if (ids.isEmpty()) {
            return batch.stream()
                    .map(query -> query.providerId().startsWith("azure:") ? MALFORMED : NO_ID)
                    .toList();
        }
        return read(batch, ids);
    }

    /** The ids are all of one scope, and in the order of the queries. */
    private List<Lookup> read(List<Query> batch, List<MachineId> ids) throws CloudException {
        ResourceManager api = resourceManager();
        Optional<String> setPath = ids.getFirst().uniformSetPath();
        ReadLimits limits = limitsOf(ids.getFirst());
        Optional<JsonNode> uniformSet =
                setPath.isPresent() ? limits.scaleSet(() -> api.compute(setPath.get())) : Optional.empty();
        if (setPath.isPresent() && uniformSet.isEmpty()) {
            return readAsPlainVms(batch, ids.getFirst());
        }
        Map<String, ApiMachine> machines = new HashMap<>();
        Map<String, CloudException> failures = new HashMap<>();
        if (isWorthAList(batch, limits)) {
            Set<String> wanted = ids.stream().map(MachineId::key).collect(toSet());
            api.listCompute(ids.getFirst().listPath(), page -> {
                limits.countPage();
                page.forEach(item -> ApiMachine.parse(item, uniformSet)
                        .filter(machine -> wanted.contains(machine.id().key()))
                        .ifPresent(machine -> machines.put(machine.id().key(), machine)));
                return machines.size() < wanted.size();
            });
        } else {
            for (MachineId id : ids) {
                try {
                    api.compute(id.path())
                            .flatMap(item -> ApiMachine.parse(item, uniformSet))
                            .ifPresent(machine -> machines.put(id.key(), machine));
                } catch (CloudException e) {
                    failures.put(id.key(), e);
                    // The other machines' reads would only add to the load, or each wait as long.
                    if (e.kind() == CloudException.Kind.THROTTLED || e.kind() == CloudException.Kind.TIMED_OUT) {
                        ids.subList(ids.indexOf(id), ids.size()).forEach(unread -> failures.put(unread.key(), e));
                        break;
                    }
                }
            }
        }
        GroupTags groupTags = new GroupTags(api, limits, AzureProvider.tagging(access.settings()));
        List<Lookup> lookups = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            ApiMachine machine = machines.get(ids.get(i).key());
            CloudException failure = failures.get(ids.get(i).key());
            lookups.add(
                    machine != null
                            ? groupTags.complete(machine, batch.get(i))
                            : failure != null ? new Lookup.Failed(failure) : NOT_SHOWN);
        }
        return lookups;
    }

    private Optional<MachineId> locate(Query query) {
        if (query.providerId().startsWith("azure:")) {
            return MachineId.parse(query.providerId());
        }
        Environment environment = access.environment();
        return environment
                .get("AZURE_SUBSCRIPTION_ID")
                .flatMap(subscription -> environment
                        .get("AZURE_RESOURCE_GROUP")
                        .flatMap(group -> MachineId.ofName(subscription, group, query.nodeName())));
    }

    /** Once the allowance for lists is used up, refreshes wait for it, and any other batch is read singly. */
    private boolean isWorthAList(List<Query> batch, ReadLimits limits) {
        Instant lately = access.clocks().wall().instant().minus(NEW);
        boolean areNew = batch.stream().allMatch(query -> query.created().isAfter(lately));
        return batch.size() > (areNew ? MAX_SINGLE_READS_OF_NEW : MAX_SINGLE_READS)
                && limits.untilNextList().isZero();
    }

    @Override
    public Duration restAfter(List<Query> batch, Duration refresh) {
        return Optional.ofNullable(limitsByScope.get(scope(batch.getFirst()).name()))
                .map(ReadLimits::untilNextList)
                .orElse(Duration.ZERO);
    }

    /** There is no such scale set. But a Node that was taken for a member by its name alone, such as web001234, may be a plain VM. */
    private List<Lookup> readAsPlainVms(List<Query> batch, MachineId member) throws CloudException {
        List<Query> byName = batch.stream()
                .filter(query -> !query.providerId().startsWith("azure:"))
                .toList();
        List<Lookup> found = byName.isEmpty()
                ? List.of()
                : read(
                        byName,
                        byName.stream()
                                .map(query -> member.plainVmNamed(query.nodeName()))
                                .toList());
        Iterator<Lookup> next = found.iterator();
        return batch.stream()
                .map(query -> query.providerId().startsWith("azure:") ? NOT_SHOWN : next.next())
                .toList();
    }

    private ReadLimits limitsOf(MachineId id) {
        limitsByScope.values().removeIf(ReadLimits::isSpent);
        return limitsByScope.computeIfAbsent(
                scopeName(id),
                _ -> new ReadLimits(id.uniformSet().isPresent(), access.clocks().steady()));
    }

    private static String scopeName(MachineId id) {
        return id.listPath().toLowerCase(Locale.ROOT);
    }

    private synchronized ResourceManager resourceManager() throws CloudException {
        if (resourceManager == null) {
            AzureEndpoints endpoints = AzureEndpoints.ofCaller(access.environment());
            resourceManager = new ResourceManager(
                    endpoints.resourceManager(), new CallerTokens(endpoints, access, onThisCloud), access.transport());
        }
        return resourceManager;
    }
}
