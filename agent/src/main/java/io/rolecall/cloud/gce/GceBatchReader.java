package io.rolecall.cloud.gce;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import io.rolecall.json.Json;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds Nodes' instances by their names, a project at a time. */
final class GceBatchReader implements BatchReader {
    /** The names go into the URL, which this keeps under 8 KB. */
    private static final int BATCH_SIZE = 100;

    private static final int CALLS_IN_A_REFRESH = 60;
    private static final Set<String> API_SCOPES = Set.of("compute", "compute.readonly", "cloud-platform");

    /** A new machine is read again after two minutes whatever the refresh, and must not be kept waiting for much longer. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(30);

    private static final Lookup MALFORMED = new Lookup.Missing(
            "the Node's providerID is not of the form gce://PROJECT/ZONE/NAME; delete the Node so that it registers afresh",
            false);
    private static final Lookup NO_PROJECT =
            new Lookup.Missing("the Node has no providerID that names its project; set GOOGLE_CLOUD_PROJECT", true);
    private static final Lookup FOREIGN = new Lookup.Missing(
            "the project in its providerID is not known to be this cluster's; if it is, name it, with no wildcard, as the account in verify.instances.metadata",
            false);
    private static final Lookup NOT_SHOWN = new Lookup.Missing(
            "the Compute API does not show the Node's instance; if it is not new, check that it still exists", true);

    private final List<TagOrigin> origins;
    private final GoogleTokens tokens;
    private final ComputeApi compute;

    GceBatchReader(CloudAccess access, boolean onThisCloud) {
        GceEndpoints endpoints = GceEndpoints.of(access.environment());
        origins = TagOrigin.chosen(access.settings());
        tokens = new GoogleTokens(access, endpoints, onThisCloud);
        compute = new ComputeApi(endpoints.compute(), tokens, access.transport());
    }

    @Override
    public Scope scope(Query query) {
        return locate(query)
                .map(instance -> new Scope("project " + instance.project(), BATCH_SIZE))
                .orElse(Scope.NO_REQUEST);
    }

    @Override
    public List<Lookup> read(List<Query> batch) throws CloudException {
        List<InstanceName> wanted =
                batch.stream().flatMap(query -> locate(query).stream()).toList();
        if (wanted.isEmpty()) {
            return batch.stream()
                    .map(query -> query.providerId().startsWith("gce:") ? MALFORMED : NOT_SHOWN)
                    .toList();
        }
        String claimed = wanted.getFirst().project();
        // Anyone can make a project, give an instance in it any name, and let this caller read it.
        String project = claimed.isEmpty() || batch.getFirst().ownAccountOnly()
                ? tokens.ownProject().orElse("")
                : claimed;
        if (project.isEmpty() || !(claimed.isEmpty() || claimed.equals(project))) {
            return Collections.nCopies(batch.size(), claimed.isEmpty() ? NO_PROJECT : FOREIGN);
        }
        boolean withAttributes = origins.contains(TagOrigin.ATTRIBUTES)
                || batch.getFirst().tags().group();
        Predicate<String> wantedAttributes = batch.getFirst().tags().on(Cloud.GCE);
        Map<String, Map<String, Instance>> byNameAndZone = new HashMap<>();
        Set<String> unreachable = compute.list(
                project,
                wanted.stream().map(InstanceName::name).collect(toCollection(TreeSet::new)),
                withAttributes,
                item -> InstanceName.of(
                                project, InstanceName.lastSegment(Json.text(item, "zone")), Json.text(item, "name"))
                        .ifPresent(name -> byNameAndZone
                                .computeIfAbsent(name.name(), _ -> new TreeMap<>())
                                .put(name.zone(), describe(name, item, withAttributes, wantedAttributes))));
        return wanted.stream()
                .map(name -> lookup(name, byNameAndZone.getOrDefault(name.name(), Map.of()), unreachable))
                .toList();
    }

    /**
     * Each call draws on a quota for every instance of the project that its filter drops. So the calls of one refresh are spread
     * over it, at a pace that still gets through 5,000 Nodes.
     */
    @Override
    public Duration restAfter(List<Query> batch, Duration refresh) {
        return batch.size() < BATCH_SIZE
                ? Duration.ZERO
                : Durations.min(refresh.dividedBy(CALLS_IN_A_REFRESH), LONGEST_REST);
    }

    private static Lookup lookup(InstanceName wanted, Map<String, Instance> byZone, Set<String> unreachable) {
        boolean anyZone = wanted.zone().isEmpty();
        List<Instance> found = anyZone
                ? List.copyOf(byZone.values())
                : Optional.ofNullable(byZone.get(wanted.zone())).map(List::of).orElse(List.of());
        // With no zone to go by, an instance that was found may only be a namesake of one that was not reached.
        if (anyZone ? !unreachable.isEmpty() : found.isEmpty() && unreachable.contains(wanted.zone())) {
            return new Lookup.Failed(CloudException.failed(
                    Route.BATCH,
                    ComputeApi.NAME + " could not reach the zone that the instance may be in; it will be asked again"));
        }
        return found.isEmpty() ? NOT_SHOWN : new Lookup.Found(found, Optional.empty());
    }

    /** Only the attributes that rules read are kept. The others are dropped here, with the page that they came in. */
    private Instance describe(
            InstanceName name, JsonNode item, boolean withAttributes, Predicate<String> wantedAttributes) {
        Map<String, String> attributes = new HashMap<>();
        item.at("/metadata/items")
                .forEach(attribute -> attributes.put(Json.text(attribute, "key"), Json.text(attribute, "value")));
        Optional<String> group = InstanceName.group(attributes.getOrDefault(GceReader.CREATED_BY, ""));
        attributes.keySet().removeIf(wantedAttributes.negate());
        // The instances of a group share their template's attributes, which can be large.
        attributes.replaceAll((_, value) -> value.intern());
        Map<String, String> tags = new HashMap<>();
        origins.forEach(origin -> tags.putAll(
                switch (origin) {
                    case ATTRIBUTES -> attributes;
                    case LABELS -> Json.strings(item.path("labels"));
                    case NETWORK -> TagOrigin.networkTags(item.at("/tags/items"));
                }));
        JsonNode scheduling = item.path("scheduling");
        boolean spot = scheduling.path("preemptible").booleanValue(false)
                || Json.text(scheduling, "provisioningModel").equals("SPOT");
        Facts facts = Facts.unread(Optional.of(Cloud.GCE))
                .withMachine(new Reading.Known<>(
                        name.machine(Json.text(item, "id"), Json.text(item, "machineType"), spot), ComputeApi.NAME))
                .withWarming(Answer.NOT_WARMING.reading())
                .withTags(new Reading.Known<>(Tags.of(Cloud.GCE, tags), TagOrigin.describe(origins)))
                .withGroupTags(GceReader.NO_GROUP_TAGS.reading());
        return new Instance(
                withAttributes
                        ? facts.withGroup(new Reading.Known<>(group, "the attribute " + GceReader.CREATED_BY))
                        : facts,
                Stream.concat(name.hostNames().stream(), Stream.of(Text.lowerAscii(Json.text(item, "hostname"))))
                        .filter(each -> !each.isEmpty())
                        .collect(toUnmodifiableSet()),
                item.at("/networkInterfaces/0/network").stringValue(""),
                origins.contains(TagOrigin.ATTRIBUTES),
                Optional.of(lacks(item.path("serviceAccounts"))));
    }

    private static Set<MissingCapability> lacks(JsonNode accounts) {
        boolean hasScope = accounts.at("/0/scopes")
                .valueStream()
                .anyMatch(scope -> API_SCOPES.contains(InstanceName.lastSegment(scope.stringValue(""))));
        return accounts.isEmpty()
                ? Set.of(MissingCapability.IDENTITY)
                : hasScope ? Set.of() : Set.of(MissingCapability.API_SCOPE);
    }

    private static Optional<InstanceName> locate(Query query) {
        return InstanceName.ofNode(query.nodeName(), query.providerId());
    }
}
