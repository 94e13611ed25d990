package io.rolecall.cloud.azure;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Tags;
import io.rolecall.support.Environment;
import io.rolecall.support.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The Tags API, which needs one permission whatever the kind of resource. */
final class ResourceManager {
    static final String NAME = "Resource Manager";

    private final URI endpoint;
    private final AccessTokens tokens;
    private final Transport transport;

    ResourceManager(AzureEndpoints endpoints, Environment environment, Transport transport) throws CloudException {
        this.endpoint = endpoints.resourceManager();
        this.tokens = new AccessTokens(endpoints, environment, transport);
        this.transport = transport;
    }

    Tags tags(String resourceId) throws CloudException {
        URI uri = URI.create(
                endpoint + encode(resourceId) + "/providers/Microsoft.Resources/tags/default?api-version=2021-04-01");
        Transport.Response response = transport.send(
                Transport.Request.get(Route.API, uri, Map.of("Authorization", "Bearer " + tokens.get())));
        if (response.status() != 200) {
            throw CloudException.ofStatus(
                    Route.API,
                    NAME,
                    response,
                    "grant the agent's identity Microsoft.Resources/tags/read (the Reader role has it) on "
                            + Text.bare(resourceId));
        }
        JsonNode properties =
                Json.parseObject(response.body()).orElseGet(Json::object).path("properties");
        JsonNode tags = properties.path("tags");
        if (!properties.isObject() || !(tags.isObject() || tags.isMissingNode() || tags.isNull())) {
            throw CloudException.malformed(Route.API, NAME, "a resource's tags");
        }
        return Tags.of(Cloud.AZURE, Json.strings(tags));
    }

    /** A resource group's name may hold any letter. */
    private static String encode(String path) throws CloudException {
        try {
            return new URI(null, null, path, null).toASCIIString();
        } catch (URISyntaxException e) {
            throw CloudException.malformed(Route.METADATA, "IMDS", "a resource id");
        }
    }
}
