package io.rolecall.cloud.aws;

import io.rolecall.cloud.AgentAccess;
import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudOption;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.CloudSettings.TagSource;
import io.rolecall.cloud.CloudSettings.Tagging;
import io.rolecall.cloud.TagSelection;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Platform;
import io.rolecall.process.Environment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Amazon EC2. */
public final class AwsProvider implements CloudProvider {
    /** Away from a machine, its warm-pool state takes a permission. Unless the file says true or false, it is read if that is granted. */
    static final CloudOption.Flag WARM_POOLS = new CloudOption.Flag("warmPools", "if permitted");

    private static final CloudOption.Choice TAG_SOURCE =
            Tagging.sourceOption(TagSource.AUTO, TagSource.IMDS, TagSource.API);

    public static Tagging tagging(CloudSettings settings) {
        return settings.tagging(Cloud.AWS, TAG_SOURCE);
    }

    @Override
    public Cloud cloud() {
        return Cloud.AWS;
    }

    @Override
    public List<CloudOption> options() {
        return List.of(TAG_SOURCE, Tagging.GROUP_TAGS, WARM_POOLS);
    }

    @Override
    public String metadataVariable() {
        return AwsEndpoints.IMDS_VARIABLE;
    }

    /** Instances on Xen name Amazon only in the BIOS version. */
    @Override
    public boolean matchesDmi(UnaryOperator<String> dmi) {
        return dmi.apply("sys_vendor").equals("Amazon EC2")
                || dmi.apply("bios_version").contains("amazon");
    }

    @Override
    public boolean matchesProviderId(String providerId) {
        return CloudProvider.super.matchesProviderId(providerId) || providerId.matches("i-[0-9a-f]{8,17}");
    }

    @Override
    public Optional<String> autoscalerImportWarning(CloudSettings settings) {
        boolean mayBeAws = settings.cloud().orElse(Cloud.AWS) == Cloud.AWS;
        return mayBeAws && !settings.isOn(Cloud.AWS, Tagging.GROUP_TAGS)
                ? Optional.of(
                        "which managed groups on AWS keep on the group and not on the instance; set aws.groupTags: true")
                : Optional.empty();
    }

    @Override
    public void checkEnvironment(Environment environment) {
        AwsEndpoints.check(environment);
    }

    @Override
    public CloudReader openReader(CloudAccess access, TagSelection tags) {
        return new AwsReader(
                tagging(access.settings()), access.environment(), access.transport(), access.clocks(), tags);
    }

    @Override
    public boolean matchesNodeName(String name) {
        return InstanceAddress.isAwsName(name);
    }

    @Override
    public BatchReader openBatchReader(CloudAccess access, boolean onThisCloud) {
        return new AwsBatchReader(access, onThisCloud);
    }

    @Override
    public AgentAccess.Prediction predict(AgentAccess access) {
        Set<MissingCapability> lacks = access.lacks();
        Tagging tagging = tagging(access.settings());
        boolean needsTags = access.needsTags() || access.needs().contains(Source.GROUP);
        boolean tagsFromApi =
                needsTags && (tagging.source() == TagSource.API || lacks.contains(MissingCapability.TAGS_IN_METADATA));
        boolean needsApi = tagsFromApi || (access.needsTags() && tagging.groupTags());
        boolean podHasIdentity = access.podHasAny(
                "eks.amazonaws.com/role-arn",
                "AWS_ROLE_ARN",
                "AWS_ACCESS_KEY_ID",
                "AWS_CONTAINER_CREDENTIALS_FULL_URI");
        boolean hasIdentity = podHasIdentity || !lacks.contains(MissingCapability.IDENTITY);
        String obstacle = "";
        if (lacks.contains(MissingCapability.METADATA_SERVICE)) {
            obstacle =
                    "IMDS is turned off; set HttpEndpoint to enabled in the metadata options, or use controller mode";
        } else if (lacks.contains(MissingCapability.SECOND_HOP) && !access.hostNetwork()) {
            obstacle =
                    "the hop limit of IMDS is 1, so it does not answer pods; set hostNetwork: true, or HttpPutResponseHopLimit to 2";
        } else if (tagsFromApi && tagging.source() == TagSource.IMDS) {
            obstacle = "IMDS does not show the tags; enable InstanceMetadataTags, or set aws.tags to auto";
        } else if (needsApi && !hasIdentity) {
            obstacle =
                    "the tags have to come from the API, and there is no instance profile; attach one, or use IRSA or Pod Identity"
                            + (lacks.contains(MissingCapability.TAGS_IN_METADATA)
                                    ? ", or enable InstanceMetadataTags"
                                    : "");
        }
        if (obstacle.isEmpty() && needsTags && !podHasIdentity && Platform.EKS_AUTO_MODE.shows(access.node())) {
            return new AgentAccess.Doubtful(
                    "the node role of EKS Auto Mode may not read tags; give the service account a role by Pod Identity or IRSA, or go by the label karpenter.sh/nodepool");
        }
        return !obstacle.isEmpty()
                ? new AgentAccess.Blocked(obstacle)
                : needsApi
                        ? new AgentAccess.Api(tagsFromApi ? InstanceSearch.ACTION : "autoscaling:DescribeTags")
                        : new AgentAccess.Metadata();
    }
}
