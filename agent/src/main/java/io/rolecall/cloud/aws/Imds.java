package io.rolecall.cloud.aws;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Machine;
import io.rolecall.json.Json;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.imds.Ec2MetadataClient;
import software.amazon.awssdk.imds.Ec2MetadataClientException;
import software.amazon.awssdk.imds.Ec2MetadataRetryPolicy;
import tools.jackson.databind.JsonNode;

/** The instance metadata service, version 2 only. */
final class Imds {
    static final String NAME = "IMDS";

    /** Ten times what EC2 allows. */
    static final int MAX_TAGS = 500;

    private static final String DOCUMENT = "/latest/dynamic/instance-identity/document";
    private static final String METADATA = "/latest/meta-data/";
    private static final String TAGS = METADATA + "tags/instance";
    private static final Pattern TAG_NAME = Pattern.compile("[\\w+=.,:@-]{1,128}");
    private static final int MAX_TAG_VALUE = 1024;

    private final URI endpoint;
    private final Transport transport;
    private @Nullable Ec2MetadataClient client;

    Imds(URI endpoint, Transport transport) {
        this.endpoint = endpoint;
        this.transport = transport;
    }

    Machine machine() throws CloudException {
        JsonNode document = get(DOCUMENT).flatMap(Json::parseObject).orElseGet(Json::object);
        String instanceId = Json.text(document, "instanceId");
        // The region is checked because it becomes part of the API's host name.
        if (instanceId.isEmpty() || !Json.text(document, "region").matches("[a-z0-9-]{1,40}")) {
            throw CloudException.malformed(Route.METADATA, NAME, "an instance identity document");
        }
        Map<String, String> fields = Map.of(
                "region",
                Json.text(document, "region"),
                "zone",
                Json.text(document, "availabilityZone"),
                "instanceId",
                instanceId,
                "instanceType",
                Json.text(document, "instanceType"),
                "account",
                Json.text(document, "accountId"),
                "lifecycle",
                word("instance-life-cycle").orElse(""));
        return new Machine(fields, instanceId, Json.time(document, "pendingTime"));
    }

    boolean warming() throws CloudException {
        return word("autoscaling/target-lifecycle-state")
                .filter(state -> state.startsWith("Warmed:"))
                .isPresent();
    }

    /** The name of every tag, and the values of those that were fetched. */
    record TagListing(List<String> names, Map<String, String> values) {}

    /** Empty when IMDS does not show this instance's tags, which is not the same as its having none. */
    Optional<TagListing> tags(Predicate<String> wanted) throws CloudException {
        List<String> names = tagNames().orElse(null);
        // EC2 itself never lists an irregular name. Clouds that imitate it do, and then cannot serve the value.
        if (names == null || !names.stream().allMatch(TAG_NAME.asMatchPredicate())) {
            return Optional.empty();
        }
        Map<String, String> values = new HashMap<>();
        boolean anyGone = false;
        for (String name : names.stream().filter(wanted).toList()) {
            String value = get(TAGS + "/" + name).orElse(null);
            if (value == null) {
                anyGone = true;
            } else if (value.length() <= MAX_TAG_VALUE) {
                values.put(name, value);
            } else {
                throw CloudException.malformed(Route.METADATA, NAME, "the value of a tag that it lists");
            }
        }
        // A tag that has gone is absent, unless they have all gone because IMDS has just stopped showing tags.
        return anyGone && tagNames().isEmpty() ? Optional.empty() : Optional.of(new TagListing(names, values));
    }

    private Optional<List<String>> tagNames() throws CloudException {
        Optional<List<String>> names = get(TAGS).map(list -> Text.pieces(list, "\n"));
        if (names.filter(list -> list.size() > MAX_TAGS || list.stream().anyMatch(name -> name.startsWith("<")))
                .isPresent()) {
            throw CloudException.malformed(Route.METADATA, NAME, "a list of tags");
        }
        return names;
    }

    /** The instance profile's credentials document; empty if the instance has no profile. */
    Optional<String> credentials() throws CloudException {
        Optional<String> role = word("iam/security-credentials/");
        return role.isEmpty() ? role : get(METADATA + "iam/security-credentials/" + role.get());
    }

    private Optional<String> word(String item) throws CloudException {
        Optional<String> word = get(METADATA + item).map(String::strip).filter(text -> !text.isEmpty());
        if (word.filter(text -> !TAG_NAME.matcher(text).matches()).isPresent()) {
            throw CloudException.malformed(Route.METADATA, NAME, "a value for " + item);
        }
        return word;
    }

    /** Empty for 404. */
    private Optional<String> get(String path) throws CloudException {
        boolean newToken = client == null;
        try {
            return Optional.of(client().get(path).asString());
        } catch (Ec2MetadataClientException e) {
            if (e.statusCode() == 404) {
                return Optional.empty();
            }
            // A token does not outlive a stop and start, and the SDK would go on sending it for six hours.
            client = null;
            if (newToken) {
                throw CloudException.failed(
                        Route.METADATA,
                        "IMDS refused the token that it had just issued; check that nothing intercepts its address");
            }
            return get(path);
        } catch (RuntimeException e) {
            client = null;
            throw CloudException.unwrap(e, Route.METADATA, NAME);
        }
    }

    private Ec2MetadataClient client() {
        if (client == null) {
            client = Ec2MetadataClient.builder()
                    .endpoint(endpoint)
                    .httpClient(new SdkBridge(this::send, Route.METADATA))
                    .retryPolicy(Ec2MetadataRetryPolicy.none())
                    .build();
        }
        return client;
    }

    /** Turns each failure into a clear message, which the SDK would not give. The SDK sees only a 404 or 401 to a read. */
    private Transport.Response send(Transport.Request request) throws CloudException {
        boolean forToken = request.method().equals("PUT");
        Transport.Response response;
        try {
            response = transport.send(request);
        } catch (CloudException e) {
            if (forToken && e.kind() == CloudException.Kind.TIMED_OUT) {
                throw new CloudException(
                        e.kind(),
                        Route.METADATA,
                        "IMDS did not answer the token request, which is how a hop limit of 1 looks from a pod; run the agent with hostNetwork: true, or raise the instance's hop limit to 2 (3 with Cilium)");
            }
            throw e;
        }
        int status = response.status();
        if (status != 200 && (forToken || (status != 404 && status != 401))) {
            throw CloudException.ofStatus(Route.METADATA, NAME, response, "enable the instance's metadata endpoint");
        }
        if (status == 200 && String.valueOf(response.header("content-type")).contains("html")) {
            throw CloudException.malformed(Route.METADATA, NAME, "plain text");
        }
        return response;
    }
}
