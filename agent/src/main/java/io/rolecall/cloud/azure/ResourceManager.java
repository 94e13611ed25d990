package io.rolecall.cloud.azure;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Tags;
import io.rolecall.json.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Requests to Resource Manager: the Tags API, which needs one permission whatever the kind of resource, and Compute's. */
record ResourceManager(URI endpoint, Tokens tokens, Transport transport) {
    static final String NAME = "Resource Manager";
    private static final String COMPUTE_VERSION = "?api-version=2025-04-01";
    private static final String COMPUTE_REMEDY =
            "grant these credentials read on Microsoft.Compute's virtualMachines, virtualMachineScaleSets and virtualMachineScaleSets/virtualMachines (the Reader role has them) in the Node's resource group";
    private static final int MAX_PAGES = 1000;

    /** Gives a token with time left to run. */
    interface Tokens {
        String get() throws CloudException;
    }

    Tags tags(String resourceId) throws CloudException {
        Transport.Response response =
                get(Route.API, uri(resourceId, "/providers/Microsoft.Resources/tags/default?api-version=2021-04-01"));
        if (response.status() != 200) {
            throw CloudException.ofStatus(
                    Route.API,
                    NAME,
                    response,
                    "grant Rolecall's identity Microsoft.Resources/tags/read (the Reader role has it) on "
                            + Text.bare(resourceId));
        }
        JsonNode properties = response.json().path("properties");
        JsonNode tags = properties.path("tags");
        if (!properties.isObject() || !(tags.isObject() || tags.isMissingNode() || tags.isNull())) {
            throw CloudException.malformed(Route.API, NAME, "a resource's tags");
        }
        return Tags.of(Cloud.AZURE, Json.strings(tags));
    }

    /** A VM, a scale set or one of its instances; empty if there is none. */
    Optional<JsonNode> compute(String resourceId) throws CloudException {
        Optional<JsonNode> resource = read(uri(resourceId, COMPUTE_VERSION));
        if (resource.filter(json -> !json.path("id").isString()).isPresent()) {
            throw CloudException.malformed(Route.BATCH, NAME, "a resource");
        }
        return resource;
    }

    /** Hands over each page of a list, until the reader answers that it wants no more. A resource group that does not exist has none. */
    void listCompute(String path, Predicate<JsonNode> wantsMore) throws CloudException {
        URI next = uri(path, COMPUTE_VERSION);
        for (int pages = 0; pages < MAX_PAGES; pages++) {
            JsonNode page = read(next).orElse(null);
            if (page == null && pages == 0) {
                return;
            }
            if (page == null || !page.path("value").isArray()) {
                throw CloudException.malformed(Route.BATCH, NAME, "a list of machines");
            }
            if (!wantsMore.test(page.path("value"))
                    || Json.text(page, "nextLink").isEmpty()) {
                return;
            }
            next = onOwnHost(Json.text(page, "nextLink"));
        }
        throw CloudException.malformed(Route.BATCH, NAME, "a list that ends");
    }

    private Optional<JsonNode> read(URI uri) throws CloudException {
        Transport.Response response = get(Route.BATCH, uri);
        if (response.status() == 404) {
            return Optional.empty();
        }
        if (response.status() != 200) {
            throw CloudException.ofStatus(Route.BATCH, NAME, response, COMPUTE_REMEDY);
        }
        return Optional.of(response.json());
    }

    private Transport.Response get(Route route, URI uri) throws CloudException {
        return transport.send(Transport.Request.get(route, uri, Map.of("Authorization", "Bearer " + tokens.get())));
    }

    /** The next page gets the token too, so it must be on the same host as the first. */
    private URI onOwnHost(String link) throws CloudException {
        try {
            // Resource Manager leaves the spaces in a link's query as they are.
            URI uri = new URI(link.replace(" ", "%20"));
            if (uri.getRawUserInfo() == null && origin(uri).equals(origin(endpoint))) {
                return uri;
            }
        } catch (URISyntaxException e) {
            throw CloudException.malformed(Route.BATCH, NAME, "a URL in nextLink");
        }
        throw CloudException.malformed(Route.BATCH, NAME, "a nextLink on its own host");
    }

    private static String origin(URI uri) {
        int port = uri.getPort() >= 0 ? uri.getPort() : "https".equals(uri.getScheme()) ? 443 : 80;
        return Text.lowerAscii(uri.getScheme() + "://" + uri.getHost() + ":" + port);
    }

    /** A resource group's name may hold any letter. */
    private URI uri(String resourceId, String rest) throws CloudException {
        try {
            return URI.create(endpoint + new URI(null, null, resourceId, null).toASCIIString() + rest);
        } catch (URISyntaxException e) {
            throw CloudException.malformed(Route.METADATA, "IMDS", "a resource id");
        }
    }
}
