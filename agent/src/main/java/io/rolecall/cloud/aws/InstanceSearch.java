package io.rolecall.cloud.aws;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Syntax;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.DescribeInstancesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeInstancesResponse;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Finds many instances in one call, by their ids or their private names. */
final class InstanceSearch {
    static final String ACTION = "ec2:DescribeInstances";
    private static final int PAGE_SIZE = 1000;
    private static final int MAX_PAGES = 50;

    /** EC2 goes on listing such an instance for a while, when its name may already be another's. */
    private static final Set<String> GONE = Set.of("shutting-down", "terminated");

    private final Ec2Client client;
    private final AwsCredentialSource credentials;

    /** An instance, and the account that owns it. */
    record Hit(Instance instance, String account) {
        Machine machine(String region) {
            Map<String, String> fields = Map.of(
                    "region",
                    region,
                    "zone",
                    instance.placement() == null
                            ? ""
                            : requireNonNullElse(instance.placement().availabilityZone(), ""),
                    "instanceId",
                    instance.instanceId(),
                    "instanceType",
                    requireNonNullElse(instance.instanceTypeAsString(), ""),
                    "account",
                    account,
                    "lifecycle",
                    requireNonNullElse(instance.instanceLifecycleAsString(), "on-demand"));
            return new Machine(fields, instance.instanceId(), Optional.ofNullable(instance.launchTime()));
        }

        Tags tags() {
            return Tags.of(Cloud.AWS, AlternativeActions.toMap(instance.tags(), Tag::key, Tag::value));
        }

        /**
         * Its private DNS name, and its id both bare and in the region's domain. The first can come late, and until then the others
         * must not make a Node of that name look forged. So they are given only to a Node that has one of them.
         */
        Set<String> names(String region, String nodeName) {
            Set<String> names = Stream.of(
                            privateName(),
                            instance.instanceId(),
                            instance.instanceId() + InstanceAddress.domain(region))
                    .filter(name -> !name.isEmpty())
                    .collect(Collectors.toUnmodifiableSet());
            return privateName().isEmpty() && !Syntax.firstLabel(nodeName).equals(instance.instanceId())
                    ? Set.of()
                    : names;
        }

        Optional<Set<MissingCapability>> lacks() {
            return Optional.ofNullable(instance.metadataOptions()).map(options -> {
                Set<MissingCapability> lacks = EnumSet.noneOf(MissingCapability.class);
                if ("disabled".equals(options.httpEndpointAsString())) {
                    lacks.add(MissingCapability.METADATA_SERVICE);
                }
                if (!"enabled".equals(options.instanceMetadataTagsAsString())) {
                    lacks.add(MissingCapability.TAGS_IN_METADATA);
                }
                if (requireNonNullElse(options.httpPutResponseHopLimit(), 1) < 2) {
                    lacks.add(MissingCapability.SECOND_HOP);
                }
                if (instance.iamInstanceProfile() == null) {
                    lacks.add(MissingCapability.IDENTITY);
                }
                return lacks;
            });
        }

        String privateName() {
            return Text.lowerAscii(requireNonNullElse(instance.privateDnsName(), ""));
        }

        boolean exists() {
            return instance.instanceId() != null && !GONE.contains(state());
        }

        String state() {
            return instance.state() == null
                    ? ""
                    : String.valueOf(instance.state().nameAsString());
        }
    }

    InstanceSearch(SdkClients clients, AwsCredentialSource credentials) {
        this.credentials = credentials;
        client = clients.build(Ec2Client.builder(), AwsEndpoints.EC2, credentials);
    }

    /** The instances that have each of these ids, dead ones too. */
    Map<String, List<Hit>> byId(List<String> ids) throws CloudException {
        return find("instance-id", ids)
                .filter(hit -> hit.instance().instanceId() != null)
                .collect(groupingBy(hit -> hit.instance().instanceId()));
    }

    Map<String, List<Hit>> byPrivateName(List<String> names) throws CloudException {
        return find("private-dns-name", names).filter(Hit::exists).collect(groupingBy(Hit::privateName));
    }

    Map<String, List<Hit>> byTag(String tag, List<String> values) throws CloudException {
        return find("tag:" + tag, values)
                .filter(Hit::exists)
                .collect(groupingBy(hit -> hit.tags().get(tag).orElse("")));
    }

    private Stream<Hit> find(String filter, List<String> values) throws CloudException {
        List<Hit> hits = new ArrayList<>();
        try {
            skippingUnknownIds(filter, values.stream().distinct().toList(), hits);
        } catch (RuntimeException e) {
            throw credentials.explain(e, ACTION, "check that the AWS credentials are current, and allow that action");
        }
        return hits.stream().distinct();
    }

    /**
     * A filter should simply leave out an id that EC2 does not know, but AWS does not promise that. If the call fails
     * instead, the ids that the error names are dropped, and if it names none the list is halved.
     */
    private void skippingUnknownIds(String filter, List<String> values, List<Hit> hits) throws CloudException {
        if (values.isEmpty()) {
            // With no value, EC2 would list every instance.
            return;
        }
        try {
            hits.addAll(allPages(Filter.builder().name(filter).values(values).build()));
        } catch (AwsServiceException e) {
            if (!ApiFailures.isAboutAnInstanceId(e)) {
                throw e;
            }
            Set<String> named = Set.copyOf(Text.pieces(String.valueOf(e.getMessage()), " ,.'\"[]"));
            List<String> rest =
                    values.stream().filter(value -> !named.contains(value)).toList();
            if (rest.size() < values.size()) {
                skippingUnknownIds(filter, rest, hits);
            } else if (values.size() > 1) {
                skippingUnknownIds(filter, values.subList(0, values.size() / 2), hits);
                skippingUnknownIds(filter, values.subList(values.size() / 2, values.size()), hits);
            }
        }
    }

    private List<Hit> allPages(Filter filter) throws CloudException {
        List<Hit> hits = new ArrayList<>();
        // Instances that a service manages, as EKS Auto Mode does, can be hidden from a list unless they are asked for.
        DescribeInstancesRequest.Builder request = DescribeInstancesRequest.builder()
                .filters(filter)
                .maxResults(PAGE_SIZE)
                .includeManagedResources(true);
        for (int pages = 0; pages < MAX_PAGES; pages++) {
            DescribeInstancesResponse page = client.describeInstances(request.build());
            // The SDK reads any well-formed XML, an HTML page included, as an answer with nothing in it.
            if (!page.hasReservations()) {
                throw CloudException.malformed(Route.BATCH, ACTION, "a list of instances");
            }
            page.reservations()
                    .forEach(reservation -> reservation
                            .instances()
                            .forEach(instance ->
                                    hits.add(new Hit(instance, requireNonNullElse(reservation.ownerId(), "")))));
            if (page.nextToken() == null || page.nextToken().isEmpty()) {
                return hits;
            }
            request.nextToken(page.nextToken());
        }
        throw CloudException.malformed(Route.BATCH, ACTION, "a list that ends");
    }
}
