package io.rolecall.cloud.aws;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.Batches;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes facts of one region's instances: one call to EC2 for a batch, and to Auto Scaling for the groups' tags and for gated Nodes. */
final class RegionReader {
    /** A refusal lasts until someone edits a role, and each one is a line in the account's audit log. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(10);

    private static final Lookup NOT_SHOWN = new Lookup.Missing(
            "EC2 does not show the Node's instance; if it is not new, check that it still runs and that these credentials are for its account",
            true);

    private static final Lookup TERMINATED = new Lookup.Missing(
            "EC2 says that the Node's instance is terminated; delete the Node, so that any machine that has taken its name registers afresh",
            false);

    private final String region;
    private final CloudAccess access;
    private final AwsApis apis;
    private final InstanceSearch search;
    private volatile Instant warmPoolsRefusedUntil = Instant.MIN;

    RegionReader(String region, CloudAccess access, AwsCaller caller) {
        this.region = region;
        this.access = access;
        SdkClients clients = new SdkClients(region, access.environment(), access.transport(), Route.BATCH);
        AwsCredentialSource credentials =
                new AwsCredentialSource(clients, caller, access.clocks().wall());
        apis = new AwsApis(clients, credentials);
        search = new InstanceSearch(clients, credentials);
    }

    /** One instance that a Node may be, while its facts are being gathered. */
    private static final class Candidate {
        final Query query;
        final String id;
        final Set<String> names;
        final String network;
        Optional<Set<MissingCapability>> lacks;
        Facts facts = Facts.unread(Optional.of(Cloud.AWS));
        Optional<CloudException> failure = Optional.empty();

        Candidate(Query query, String id, Set<String> names, String network, Optional<Set<MissingCapability>> lacks) {
            this.network = network;
            this.lacks = lacks;
            this.query = query;
            this.id = id;
            this.names = names;
        }

        boolean needs(Source source) {
            return query.needs().apply(facts).contains(source);
        }

        void assumeInService(String whyNotRead) {
            facts = facts.withWarming(new Reading.Known<>(false, "not read: " + whyNotRead));
        }

        void failed(CloudException cause, Source... sources) {
            failure = Optional.of(cause);
            Stream.of(sources).forEach(source -> facts = facts.afterFailure(source, cause.reason()));
        }
    }

    List<Lookup> read(List<Query> batch, List<InstanceAddress> addresses) throws CloudException {
        boolean byName = addresses.getFirst().byName();
        List<String> values =
                addresses.stream().map(address -> address.filterValue(region)).toList();
        Map<String, List<InstanceSearch.Hit>> found = byName ? search.byPrivateName(values) : search.byId(values);
        // EC2 mostly knows an instance by the region's own domain, but some have the VPC's in their name.
        Map<String, List<InstanceSearch.Hit>> inOwnDomain = !byName
                ? Map.of()
                : search.byPrivateName(IntStream.range(0, batch.size())
                        .filter(i -> !values.get(i).equals(batch.get(i).nodeName()))
                        .mapToObj(i -> batch.get(i).nodeName())
                        .filter(name -> name.contains("."))
                        .toList());
        List<List<InstanceSearch.Hit>> hits = IntStream.range(0, batch.size())
                .mapToObj(i ->
                        inOwnDomain.getOrDefault(batch.get(i).nodeName(), found.getOrDefault(values.get(i), List.of())))
                .toList();
        Map<String, List<InstanceSearch.Hit>> tagged = byNameTag(batch, hits);
        List<List<Candidate>> candidates = IntStream.range(0, batch.size())
                .mapToObj(i -> candidates(
                        batch.get(i),
                        byName,
                        hits.get(i),
                        tagged.getOrDefault(batch.get(i).nodeName(), List.of())))
                .toList();
        List<Candidate> all = candidates.stream().flatMap(List::stream).toList();
        addGroupTags(all);
        addWarmPoolStates(all);
        return IntStream.range(0, batch.size())
                .mapToObj(i -> candidates.get(i).isEmpty()
                        ? whyMissing(batch.get(i), byName, hits.get(i))
                        : lookup(candidates.get(i)))
                .toList();
    }

    /** Only the Nodes whose names are not the ones that EC2 gives their instances are looked for in this way. */
    private Map<String, List<InstanceSearch.Hit>> byNameTag(List<Query> batch, List<List<InstanceSearch.Hit>> hits)
            throws CloudException {
        Optional<String> tag = batch.getFirst().tags().nameTag();
        return tag.isEmpty()
                ? Map.of()
                : search.byTag(
                        tag.get(),
                        IntStream.range(0, batch.size())
                                .filter(i -> hits.get(i).stream()
                                        .noneMatch(hit -> hit.names(
                                                        region, batch.get(i).nodeName())
                                                .contains(batch.get(i).nodeName())))
                                .mapToObj(i -> batch.get(i).nodeName())
                                .filter(Syntax::isSubdomain)
                                .toList());
    }

    /** A tag that several instances share would let a Node choose among them, so it vouches for an id only if it is that instance's alone. */
    private List<Candidate> candidates(
            Query query, boolean byName, List<InstanceSearch.Hit> hits, List<InstanceSearch.Hit> tagged) {
        boolean vouches = byName
                ? hits.isEmpty()
                : hits.size() == 1
                        && tagged.size() == 1
                        && tagged.getFirst()
                                .instance()
                                .instanceId()
                                .equals(hits.getFirst().instance().instanceId());
        return vouches
                ? tagged.stream()
                        .map(hit -> describe(query, hit, Set.of(query.nodeName())))
                        .toList()
                : hits.stream()
                        .filter(hit -> !hit.state().equals("terminated"))
                        .map(hit -> describe(query, hit, hit.names(region, query.nodeName())))
                        .toList();
    }

    private static Lookup whyMissing(Query query, boolean byName, List<InstanceSearch.Hit> hits) {
        if (!hits.isEmpty()) {
            return TERMINATED;
        }
        return !byName || InstanceAddress.isAwsName(query.nodeName())
                ? NOT_SHOWN
                : new Lookup.Missing(
                        "the Node's providerID names no instance, and no instance has the Node's name as its private DNS name"
                                + query.tags()
                                        .nameTag()
                                        .map(tag -> " or as its tag " + Text.bare(tag) + "; give the instance that tag")
                                        .orElse("; if a tag has that name, say which with verify.nameTag"),
                        true);
    }

    private static Lookup lookup(List<Candidate> candidates) {
        return new Lookup.Found(
                candidates.stream()
                        .map(each -> new Instance(each.facts, each.names, each.network, false, each.lacks))
                        .toList(),
                candidates.stream().flatMap(each -> each.failure.stream()).findFirst());
    }

    private Candidate describe(Query query, InstanceSearch.Hit hit, Set<String> names) {
        Machine machine = hit.machine(region);
        Candidate candidate = new Candidate(
                query,
                machine.resource(),
                names,
                requireNonNullElse(hit.instance().vpcId(), ""),
                hit.lacks());
        candidate.facts = candidate.facts.withMachine(new Reading.Known<>(machine, InstanceSearch.ACTION));
        Tags tags = hit.tags();
        Instant settled = machine.launched().orElse(Instant.EPOCH).plus(AwsReader.SETTLING);
        if (tags.byName().isEmpty() && access.clocks().wall().instant().isBefore(settled)) {
            candidate.failed(
                    AwsReader.tooEarly(InstanceSearch.ACTION, Route.BATCH),
                    Source.TAGS,
                    Source.GROUP,
                    Source.GROUP_TAGS);
        } else {
            candidate.facts = candidate
                    .facts
                    .withTags(new Reading.Known<>(tags, InstanceSearch.ACTION))
                    .withGroup(AwsReader.groupIn(tags).reading());
        }
        return candidate;
    }

    private void addGroupTags(List<Candidate> all) {
        Map<String, List<Candidate>> byGroup = new TreeMap<>();
        for (Candidate candidate : all) {
            Optional<Optional<String>> group = candidate.facts.group().known();
            if (!AwsProvider.tagging(access.settings()).groupTags()) {
                candidate.facts = candidate.facts.withGroupTags(
                        Answer.noGroupTags(Cloud.AWS).reading());
            } else if (group.equals(Optional.of(Optional.<String>empty()))) {
                candidate.facts = candidate.facts.withGroupTags(AwsReader.IN_NO_GROUP.reading());
            } else if (group.isPresent() && candidate.needs(Source.GROUP_TAGS)) {
                byGroup.computeIfAbsent(group.get().orElseThrow(), _ -> new ArrayList<>())
                        .add(candidate);
            }
        }
        for (List<String> groups : Batches.of(byGroup.keySet(), AutoScalingApi.MAX_NAMES)) {
            Map<String, Answer<Tags>> answers = Map.of();
            CloudException failure = AutoScalingApi.groupNotListed();
            try {
                answers = apis.autoScaling().tagsOfEach(groups);
            } catch (CloudException e) {
                failure = e;
            }
            for (String group : groups) {
                Answer<Tags> answer = answers.get(group);
                for (Candidate member : requireNonNull(byGroup.get(group))) {
                    if (answer == null) {
                        member.failed(failure, Source.GROUP_TAGS);
                    } else {
                        member.facts = member.facts.withGroupTags(answer.reading());
                    }
                }
            }
        }
    }

    private void addWarmPoolStates(List<Candidate> all) {
        boolean wanted =
                !access.settings().get(Cloud.AWS, AwsProvider.WARM_POOLS).equals("false");
        List<Candidate> gated = new ArrayList<>();
        for (Candidate candidate : all) {
            if (wanted && candidate.query.gated()) {
                gated.add(candidate);
            } else {
                candidate.assumeInService(wanted ? "the Node is not gated" : "aws.warmPools is false");
            }
        }
        for (List<Candidate> some : Batches.of(gated, AutoScalingApi.MAX_NAMES)) {
            if (!access.clocks().steady().instant().isBefore(warmPoolsRefusedUntil)) {
                readWarmPoolStates(some);
            }
            some.stream().filter(each -> each.facts.warming().isPending()).forEach(each -> {
                each.assumeInService("the credentials may not ask");
                each.lacks = Optional.of(Stream.concat(
                                each.lacks.orElse(Set.of()).stream(), Stream.of(MissingCapability.WARM_POOL_PERMISSION))
                        .collect(toSet()));
            });
        }
    }

    /** Leaves the states pending if the permission is missing, and the rules file does not insist on it. */
    private void readWarmPoolStates(List<Candidate> some) {
        try {
            Answer<Set<String>> warming = apis.autoScaling()
                    .warming(some.stream().map(each -> each.id).distinct().toList());
            some.forEach(each ->
                    each.facts = each.facts.withWarming(warming.reading().map(ids -> ids.contains(each.id))));
        } catch (CloudException e) {
            if (e.kind() == CloudException.Kind.REFUSED && !access.settings().isOn(Cloud.AWS, AwsProvider.WARM_POOLS)) {
                warmPoolsRefusedUntil = access.clocks().steady().instant().plus(AFTER_REFUSAL);
            } else {
                some.forEach(each -> each.failed(e, Source.WARM_POOL));
            }
        }
    }
}
