package io.rolecall.cloud.azure;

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
import io.rolecall.core.node.Platform;
import io.rolecall.process.Environment;
import java.util.List;
import java.util.function.UnaryOperator;

/** Microsoft Azure. */
public final class AzureProvider implements CloudProvider {

    private static final CloudOption.Choice TAG_SOURCE = Tagging.sourceOption(TagSource.IMDS, TagSource.API);

    public static Tagging tagging(CloudSettings settings) {
        return settings.tagging(Cloud.AZURE, TAG_SOURCE);
    }

    @Override
    public Cloud cloud() {
        return Cloud.AZURE;
    }

    @Override
    public List<CloudOption> options() {
        return List.of(TAG_SOURCE, Tagging.GROUP_TAGS);
    }

    @Override
    public String metadataVariable() {
        return AzureEndpoints.IMDS_VARIABLE;
    }

    /** Any Hyper-V machine has Azure's vendor, but only Azure's have this asset tag. */
    @Override
    public boolean matchesDmi(UnaryOperator<String> dmi) {
        return dmi.apply("chassis_asset_tag").equals("7783-7084-3265-9085-8269-3286-77");
    }

    @Override
    public void checkEnvironment(Environment environment) {
        AzureEndpoints.check(environment);
    }

    /** Azure gives all of a machine's tags in one answer, so there is nothing to gain by selecting some. */
    @Override
    public CloudReader openReader(CloudAccess access, TagSelection tags) {
        return new AzureReader(tagging(access.settings()), access.environment(), access.transport());
    }

    @Override
    public BatchReader openBatchReader(CloudAccess access, boolean onThisCloud) {
        return new AzureBatchReader(access, onThisCloud);
    }

    @Override
    public AgentAccess.Prediction predict(AgentAccess access) {
        Tagging tagging = tagging(access.settings());
        boolean needsApi = access.needsTags() && (tagging.source() == TagSource.API || tagging.groupTags());
        // Azure's webhook gives a token only to a pod that has its label.
        boolean isAnnotated = access.podHasAny("azure.workload.identity/client-id");
        boolean hasWorkloadIdentity = access.podHasAny("AZURE_FEDERATED_TOKEN_FILE")
                || (isAnnotated && access.podHasAny("azure.workload.identity/use=true"));
        if (needsApi && !hasWorkloadIdentity) {
            String workloadIdentity = isAnnotated
                    ? "give the pod the label azure.workload.identity/use: \"true\" with podLabels"
                    : "use workload identity";
            if (access.lacks().contains(MissingCapability.IDENTITY)) {
                return new AgentAccess.Blocked(
                        "the rules need Resource Manager, and the machine has no managed identity; assign it one, or "
                                + workloadIdentity);
            }
            if (access.lacks().contains(MissingCapability.DEFAULT_IDENTITY) && !access.podHasAny("AZURE_CLIENT_ID")) {
                return new AgentAccess.Blocked(
                        "the rules need Resource Manager, and the machine has several managed identities; choose one with AZURE_CLIENT_ID in extraEnv, or "
                                + workloadIdentity);
            }
            if (isAnnotated) {
                return new AgentAccess.Doubtful(
                        "the service account's identity is not used, so the machine's own would need the permission; "
                                + workloadIdentity);
            }
        }
        if (!access.hostNetwork() && Platform.AKS.shows(access.node())) {
            return new AgentAccess.Doubtful(
                    "AKS can close IMDS to pods that are off the host's network; set hostNetwork: true, unless the cluster has no IMDS restriction");
        }
        return needsApi ? new AgentAccess.Api("Microsoft.Resources/tags/read") : new AgentAccess.Metadata();
    }
}
