package io.rolecall.cloud.gce;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The machine's metadata server. Every key is read by its name, since a recursive read would return the secrets too. */
record MetadataServer(URI endpoint, Transport transport) {
    static final String NAME = "the metadata server";
    static final String FLAVOR = "Metadata-Flavor";
    static final String GOOGLE = "Google";

    private static final Pattern ATTRIBUTE_NAME = Pattern.compile("[\\w-]{1,128}");
    private static final Pattern WORD = Pattern.compile("[\\w./:-]{1,256}");

    /** The attributes that are wanted, and that are still there when their turn comes. */
    Map<String, String> attributes(Predicate<String> wanted) throws CloudException {
        List<String> names =
                Text.pieces(get("instance/attributes/").orElseThrow(() -> malformed("a list of attributes")), "\n");
        if (!names.stream().allMatch(ATTRIBUTE_NAME.asMatchPredicate())) {
            throw malformed("a list of attributes");
        }
        Map<String, String> values = new HashMap<>();
        for (String name : names.stream().filter(wanted).toList()) {
            attribute(name).ifPresent(value -> values.put(name, value));
        }
        return values;
    }

    Optional<String> attribute(String name) throws CloudException {
        return get("instance/attributes/" + name);
    }

    Map<String, String> networkTags() throws CloudException {
        JsonNode list = Json.parseObject(
                        "{\"tags\": " + get("instance/tags?alt=json").orElse("") + "}")
                .orElseGet(Json::object)
                .path("tags");
        if (!list.isArray()) {
            throw malformed("a list of network tags");
        }
        return TagOrigin.networkTags(list);
    }

    /** A short value that every instance has. */
    String word(String key) throws CloudException {
        String value = get(key).orElseThrow(() -> CloudException.refused(
                        Route.METADATA,
                        NAME + " has no " + key
                                + ", as when Workload Identity stands in for it; run the agent with hostNetwork: true"))
                .strip();
        if (!WORD.matcher(value).matches()) {
            throw malformed("a value for " + key);
        }
        return value;
    }

    /** A short value that not every instance has. */
    Optional<String> wordIfAny(String key) throws CloudException {
        return get(key).map(String::strip);
    }

    /** Empty for 404. */
    private Optional<String> get(String key) throws CloudException {
        Transport.Response response = transport.send(Transport.Request.get(
                Route.METADATA, URI.create(endpoint + "/computeMetadata/v1/" + key), Map.of(FLAVOR, GOOGLE)));
        if (response.status() != 200 && response.status() != 404) {
            throw CloudException.ofStatus(
                    Route.METADATA, NAME, response, "check that the instance's metadata endpoint is enabled");
        }
        checkFlavor(response);
        return response.status() == 200 ? Optional.of(response.text()) : Optional.empty();
    }

    /** Even a 404 needs the header, or any web server at that address could make an attribute seem absent. */
    static void checkFlavor(Transport.Response response) throws CloudException {
        if (!GOOGLE.equals(response.header(Text.lowerAscii(FLAVOR)))) {
            throw malformed("the header " + FLAVOR + ": " + GOOGLE);
        }
    }

    static CloudException malformed(String expected) {
        return CloudException.malformed(Route.METADATA, NAME, expected);
    }
}
