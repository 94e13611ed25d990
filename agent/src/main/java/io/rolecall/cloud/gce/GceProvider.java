package io.rolecall.cloud.gce;

import io.rolecall.cloud.AgentAccess;
import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudOption;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.TagSelection;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.node.Platform;
import io.rolecall.process.Environment;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Google Compute Engine, and so GKE. */
public final class GceProvider implements CloudProvider {
    @Override
    public Cloud cloud() {
        return Cloud.GCE;
    }

    @Override
    public List<CloudOption> options() {
        return List.of(TagOrigin.OPTION);
    }

    @Override
    public String metadataVariable() {
        return GceEndpoints.METADATA_VARIABLE;
    }

    @Override
    public boolean matchesDmi(UnaryOperator<String> dmi) {
        return List.of("Google Compute Engine", "Google").contains(dmi.apply("product_name"));
    }

    @Override
    public Optional<String> autoscalerImportWarning(CloudSettings settings) {
        boolean meantForGce = settings.cloud()
                .map(Cloud.GCE::equals)
                .orElseGet(() -> !settings.get(Cloud.GCE, TagOrigin.OPTION).equals(TagOrigin.OPTION.standard()));
        return meantForGce
                ? Optional.of(
                        "for which GCE has no convention, so it imports nothing there; use forEach, or import with a labelPrefix")
                : Optional.empty();
    }

    @Override
    public void checkEnvironment(Environment environment) {
        GceEndpoints.of(environment);
    }

    @Override
    public CloudReader openReader(CloudAccess access, TagSelection tags) {
        return new GceReader(access, tags);
    }

    @Override
    public BatchReader openBatchReader(CloudAccess access, boolean onThisCloud) {
        return new GceBatchReader(access, onThisCloud);
    }

    /** Off the host's network, Workload Identity stands in for the machine's own account. */
    @Override
    public AgentAccess.Prediction predict(AgentAccess access) {
        if (!access.hostNetwork() && Platform.GKE_WORKLOAD_IDENTITY.shows(access.node())) {
            return new AgentAccess.Blocked(
                    "GKE's Workload Identity hides the machine's metadata from pods that are off the host's network; set hostNetwork: true, or use controller mode");
        }
        if (!access.needsTags() || !TagOrigin.chosen(access.settings()).contains(TagOrigin.LABELS)) {
            return new AgentAccess.Metadata();
        }
        boolean usesTheMachines = !access.podHasAny("GOOGLE_APPLICATION_CREDENTIALS")
                && (access.hostNetwork() || !access.podHasAny("iam.gke.io/gcp-service-account"));
        if (usesTheMachines && access.lacks().contains(MissingCapability.IDENTITY)) {
            return new AgentAccess.Blocked(
                    "labels come from the Compute API, and the instance has no service account; attach one, or use controller mode");
        }
        return usesTheMachines && access.lacks().contains(MissingCapability.API_SCOPE)
                ? new AgentAccess.Blocked(
                        "labels come from the Compute API, for which the instance has no access scope; give it compute.readonly, or use controller mode")
                : new AgentAccess.Api("compute.instances.get");
    }
}
