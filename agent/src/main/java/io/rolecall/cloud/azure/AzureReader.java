package io.rolecall.cloud.azure;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import io.rolecall.process.Environment;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses between IMDS and Resource Manager, for plain VMs and for both kinds of scale set. */
public final class AzureReader implements CloudReader {

    private static final String IMDS = "IMDS";

    private final CloudSettings.Tagging settings;
    private final Environment environment;
    private final Transport transport;
    private @Nullable ComputeDocument compute;
    private @Nullable ResourceManager resourceManager;

    /** Whether the compute document has just been fetched for the metadata, and so can give the tags too. */
    private boolean computeIsFresh;

    public AzureReader(CloudSettings.Tagging settings, Environment environment, Transport transport) {
        this.settings = settings;
        this.environment = environment;
        this.transport = transport;
    }

    @Override
    public Answer<Machine> machine() throws CloudException {
        Machine machine = readImds().machine();
        computeIsFresh = true;
        return new Answer<>(machine, IMDS, Route.METADATA);
    }

    @Override
    public void endRound() {
        computeIsFresh = false;
    }

    @Override
    public Answer<Boolean> warming() {
        return Answer.NOT_WARMING;
    }

    @Override
    public Answer<Tags> tags(Machine machine) throws CloudException {
        if (settings.source() == CloudSettings.TagSource.API) {
            return new Answer<>(resourceManager().tags(compute().taggedResource()), ResourceManager.NAME, Route.API);
        }
        ComputeDocument document = computeIsFresh ? compute() : readImds();
        computeIsFresh = false;
        return new Answer<>(
                document.tags().orElseThrow(() -> CloudException.malformed(Route.METADATA, IMDS, "a tagsList")),
                IMDS,
                Route.METADATA);
    }

    @Override
    public Answer<Optional<String>> group(Machine machine, Reading<Tags> tags) {
        return new Answer<>(compute().scaleSetName(), IMDS, Route.METADATA);
    }

    @Override
    public Answer<Tags> groupTags(Machine machine, Reading<Optional<String>> group) throws CloudException {
        if (!settings.groupTags()) {
            return Answer.noGroupTags(Cloud.AZURE);
        }
        ComputeDocument known = compute();
        boolean viaApi = settings.source() == CloudSettings.TagSource.API;
        Optional<String> scaleSet = known.scaleSetId().filter(id -> !(viaApi && id.equals(known.taggedResource())));
        Tags nearer = scaleSet.isPresent() ? resourceManager().tags(scaleSet.get()) : Tags.of(Cloud.AZURE, Map.of());
        return new Answer<>(
                nearer.over(resourceManager().tags(known.resourceGroup())), ResourceManager.NAME, Route.API);
    }

    private ComputeDocument readImds() throws CloudException {
        URI uri = URI.create(AzureEndpoints.imds(environment) + "/metadata/instance/compute?api-version=2021-10-01");
        Transport.Response response =
                transport.send(Transport.Request.get(Route.METADATA, uri, Map.of("Metadata", "true")));
        if (response.status() != 200) {
            throw CloudException.ofStatus(
                    Route.METADATA,
                    IMDS,
                    response,
                    "check that this is an Azure machine, and that the agent has hostNetwork: true");
        }
        compute = ComputeDocument.parse(response.text());
        return compute;
    }

    private ComputeDocument compute() {
        return requireNonNull(compute, "the metadata is read first");
    }

    /** Built when first needed, so that a node that reads IMDS alone never loads azure-identity. */
    private ResourceManager resourceManager() throws CloudException {
        if (resourceManager == null) {
            AzureEndpoints endpoints = AzureEndpoints.of(compute().azEnvironment(), environment);
            resourceManager = new ResourceManager(
                    endpoints.resourceManager(), AccessTokens.ofMachine(endpoints, environment, transport), transport);
        }
        return resourceManager;
    }
}
