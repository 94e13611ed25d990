package io.rolecall.cloud.aws;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Tags;
import java.util.List;
import java.util.Optional;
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
    private static final String DESCRIBE_INSTANCES = "autoscaling:DescribeAutoScalingInstances";
    private static final String DESCRIBE_TAGS = "autoscaling:DescribeTags";
    private static final String DESCRIBE_GROUPS = "autoscaling:DescribeAutoScalingGroups";

    private final AutoScalingClient client;
    private final AlternativeActions actions;

    AutoScalingApi(SdkClients clients, AwsCredentialSource credentials) {
        client = clients.build(AutoScalingClient.builder(), AwsEndpoints.AUTO_SCALING, credentials);
        actions = new AlternativeActions(
                new AlternativeActions.IamAction(DESCRIBE_TAGS, this::describeTags),
                new AlternativeActions.IamAction(DESCRIBE_GROUPS, (group, _) -> describeGroup(group)),
                credentials);
    }

    Answer<Optional<String>> group(String instanceId) throws CloudException {
        DescribeAutoScalingInstancesResponse response;
        try {
            response = client.describeAutoScalingInstances(request -> request.instanceIds(instanceId));
        } catch (RuntimeException e) {
            throw ApiFailures.translate(
                    e, DESCRIBE_INSTANCES, "grant it, or ec2:DescribeInstances, to the agent's role");
        }
        if (!response.hasAutoScalingInstances()) {
            throw CloudException.malformed(Route.API, DESCRIBE_INSTANCES, "a list of instances");
        }
        return new Answer<>(
                response.autoScalingInstances().stream()
                        .findFirst()
                        .map(AutoScalingInstanceDetails::autoScalingGroupName),
                DESCRIBE_INSTANCES,
                Route.API);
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
        AutoScalingGroup group = client
                .describeAutoScalingGroups(
                        request -> request.autoScalingGroupNames(name).includeInstances(false))
                .autoScalingGroups()
                .stream()
                .findFirst()
                .orElseThrow(() -> new CloudException(
                        CloudException.Kind.FAILED,
                        Route.API,
                        DESCRIBE_GROUPS + " does not list this instance's group; it will be asked again"));
        return page(group.tags(), null);
    }

    private static AlternativeActions.Page page(List<TagDescription> tags, @Nullable String next) {
        return new AlternativeActions.Page(
                AlternativeActions.toMap(tags, TagDescription::key, TagDescription::value), next);
    }
}
