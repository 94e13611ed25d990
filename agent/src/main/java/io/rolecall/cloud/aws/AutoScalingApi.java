package io.rolecall.cloud.aws;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingInstanceDetails;
import software.amazon.awssdk.services.autoscaling.model.DescribeAutoScalingInstancesResponse;
import software.amazon.awssdk.services.autoscaling.model.DescribeTagsResponse;
import software.amazon.awssdk.services.autoscaling.model.Filter;
import software.amazon.awssdk.services.autoscaling.model.TagDescription;

/** An instance's auto scaling group, and that group's own tags. */
final class AutoScalingApi {
    /** The most instances or groups that one call may name. */
    static final int MAX_NAMES = 50;

    private static final String DESCRIBE_INSTANCES = "autoscaling:DescribeAutoScalingInstances";
    private static final String DESCRIBE_TAGS = "autoscaling:DescribeTags";
    private static final String DESCRIBE_GROUPS = "autoscaling:DescribeAutoScalingGroups";

    private final AutoScalingClient client;
    private final AlternativeActions actions;
    private volatile boolean oneGroupAtATime;

    AutoScalingApi(SdkClients clients, AwsCredentialSource credentials) {
        client = clients.build(AutoScalingClient.builder(), AwsEndpoints.AUTO_SCALING, credentials);
        actions = new AlternativeActions(
                new AlternativeActions.IamAction(DESCRIBE_TAGS, this::describeTags),
                new AlternativeActions.IamAction(DESCRIBE_GROUPS, (group, _) -> describeGroup(group)),
                credentials);
    }

    Answer<Optional<String>> group(String instanceId) throws CloudException {
        return new Answer<>(
                members(List.of(instanceId), "grant it, or ec2:DescribeInstances, to the agent's role").stream()
                        .findFirst()
                        .map(AutoScalingInstanceDetails::autoScalingGroupName),
                DESCRIBE_INSTANCES,
                Route.API);
    }

    /** Those of the instances that are in a warm pool or on their way into one. Each such state starts with "Warmed:". */
    Answer<Set<String>> warming(List<String> instanceIds) throws CloudException {
        return new Answer<>(
                members(instanceIds, "grant it or, if you use no warm pools, set aws.warmPools to false").stream()
                        .filter(member ->
                                String.valueOf(member.lifecycleState()).startsWith("Warmed:"))
                        .map(AutoScalingInstanceDetails::instanceId)
                        .collect(toSet()),
                DESCRIBE_INSTANCES,
                Route.API);
    }

    private List<AutoScalingInstanceDetails> members(List<String> instanceIds, String remedyIfRefused)
            throws CloudException {
        DescribeAutoScalingInstancesResponse response;
        try {
            response = client.describeAutoScalingInstances(request -> request.instanceIds(instanceIds));
        } catch (RuntimeException e) {
            throw ApiFailures.translate(e, DESCRIBE_INSTANCES, remedyIfRefused);
        }
        if (!response.hasAutoScalingInstances()) {
            throw CloudException.malformed(Route.API, DESCRIBE_INSTANCES, "a list of instances");
        }
        return response.autoScalingInstances();
    }

    /** The tags of those of the groups that exist: in one call if IAM allows that, and otherwise a group at a time. */
    Map<String, Answer<Tags>> tagsOfEach(List<String> groups) throws CloudException {
        Map<String, Answer<Tags>> answers = new HashMap<>();
        try {
            if (!oneGroupAtATime) {
                describeGroups(groups)
                        .forEach(group -> answers.put(
                                group.autoScalingGroupName(),
                                new Answer<>(
                                        Tags.of(
                                                Cloud.AWS,
                                                page(group.tags(), null).tags()),
                                        DESCRIBE_GROUPS,
                                        Route.API)));
                return answers;
            }
        } catch (RuntimeException e) {
            if (!ApiFailures.isDenied(e)) {
                throw ApiFailures.translate(e, DESCRIBE_GROUPS, "check that the AWS credentials are current");
            }
            oneGroupAtATime = true;
        }
        for (String group : groups) {
            answers.put(group, tags(group));
        }
        return answers;
    }

    static CloudException groupNotListed() {
        return CloudException.failed(
                Route.API, DESCRIBE_GROUPS + " does not list this instance's group; it will be asked again");
    }

    Answer<Tags> tags(String group) throws CloudException {
        return actions.tags(group);
    }

    private AlternativeActions.Page describeTags(String group, @Nullable String token) throws CloudException {
        Filter filter =
                Filter.builder().name("auto-scaling-group").values(group).build();
        DescribeTagsResponse response = client.describeTags(
                request -> request.filters(filter).maxRecords(100).nextToken(token));
        if (!response.hasTags()) {
            throw CloudException.malformed(Route.API, DESCRIBE_TAGS, "a list of tags");
        }
        return page(response.tags(), response.nextToken());
    }

    private AlternativeActions.Page describeGroup(String name) throws CloudException {
        return page(
                describeGroups(List.of(name)).stream()
                        .findFirst()
                        .orElseThrow(AutoScalingApi::groupNotListed)
                        .tags(),
                null);
    }

    private List<AutoScalingGroup> describeGroups(List<String> names) {
        return client.describeAutoScalingGroups(
                        request -> request.autoScalingGroupNames(names).includeInstances(false))
                .autoScalingGroups();
    }

    private static AlternativeActions.Page page(List<TagDescription> tags, @Nullable String next) {
        return new AlternativeActions.Page(
                AlternativeActions.toMap(tags, TagDescription::key, TagDescription::value), next);
    }
}
