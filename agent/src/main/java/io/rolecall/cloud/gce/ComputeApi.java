package io.rolecall.cloud.gce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.time.Backoff;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Requests to the Compute API. Each names the fields that it wants, which keeps attributes out of a reply that needs none. */
record ComputeApi(URI endpoint, GoogleTokens tokens, Transport transport) {
    static final String NAME = "the Compute API";
    /** A list draws on this for each instance that its filter drops, if those are more than 10,000. It cannot be raised. */
    private static final String FILTER_QUOTA = "compute.googleapis.com/filtered_list_cost_overhead";

    private static final int MAX_PAGES = 500;
    private static final int PAGE_SIZE = 500;

    /** An instance's attributes can come to half a mebibyte. */
    private static final int PAGE_SIZE_WITH_ATTRIBUTES = 30;

    Map<String, String> labels(InstanceName instance) throws CloudException {
        JsonNode reply = get(
                Route.API,
                instance.project() + "/zones/" + instance.zone() + "/instances/" + instance.name()
                        + "?fields=name,labels",
                "compute.instances.get");
        JsonNode labels = reply.path("labels");
        if (!Json.text(reply, "name").equals(instance.name()) || !(labels.isObject() || labels.isMissingNode())) {
            throw CloudException.malformed(Route.API, NAME, "this instance's labels");
        }
        return Json.strings(labels);
    }

    /**
     * Hands over the instances of a project that have one of these names, in any zone.
     *
     * @return the zones that could not be reached, in which there may be more
     */
    Set<String> list(String project, Set<String> names, boolean withAttributes, Consumer<JsonNode> instances)
            throws CloudException {
        String fields =
                "kind,nextPageToken,unreachables,items/*/warning/code,items/*/instances(id,name,hostname,zone,machineType,labels,tags/items,scheduling,serviceAccounts/scopes,networkInterfaces/network"
                        + (withAttributes ? ",metadata/items)" : ")");
        String path = project + "/aggregated/instances?returnPartialSuccess=true&maxResults="
                + (withAttributes ? PAGE_SIZE_WITH_ATTRIBUTES : PAGE_SIZE) + "&fields=" + encode(fields) + "&filter="
                + encode("name eq \"" + String.join("|", names) + "\"");
        Set<String> unreachable = new HashSet<>();
        String next = "";
        for (int pages = 0; pages < MAX_PAGES; pages++) {
            JsonNode page = get(Route.BATCH, path + next, "compute.instances.list");
            if (!page.path("items").isObject() && !Json.text(page, "kind").startsWith("compute#")) {
                throw CloudException.malformed(Route.BATCH, NAME, "a list of instances");
            }
            page.path("unreachables").forEach(zone -> unreachable.add(InstanceName.lastSegment(zone.stringValue(""))));
            for (Map.Entry<String, JsonNode> zone : page.path("items").properties()) {
                zone.getValue().path("instances").forEach(instances);
                if (Json.text(zone.getValue().path("warning"), "code").equals("UNREACHABLE")) {
                    unreachable.add(InstanceName.lastSegment(zone.getKey()));
                }
            }
            if (Json.text(page, "nextPageToken").isEmpty()) {
                return unreachable;
            }
            next = "&pageToken=" + encode(Json.text(page, "nextPageToken"));
        }
        throw CloudException.malformed(Route.BATCH, NAME, "a list that ends");
    }

    private JsonNode get(Route route, String path, String permission) throws CloudException {
        Transport.Response response = transport.send(Transport.Request.get(
                route,
                URI.create(endpoint + "/compute/v1/projects/" + path),
                // Google compresses a reply only if both of the last two headers ask for that.
                Map.of(
                        "Authorization",
                        "Bearer " + tokens.get(),
                        "Accept-Encoding",
                        "gzip",
                        "User-Agent",
                        "rolecall (gzip)")));
        JsonNode body = response.json();
        if (response.status() == 401) {
            tokens.forget();
        }
        if (response.status() != 200) {
            throw failure(route, response, body.path("error"), permission);
        }
        return body;
    }

    /** Throttling, a missing scope and a missing permission all come as 403, and only the reason tells them apart. */
    private static CloudException failure(Route route, Transport.Response response, JsonNode error, String permission) {
        Set<String> reasons = Stream.concat(
                        error.path("errors").valueStream(),
                        error.path("details").valueStream())
                .map(each -> Text.lowerAscii(Json.text(each, "reason")).replace("_", ""))
                .collect(toSet());
        if (reasons.stream()
                .anyMatch(reason -> reason.endsWith("ratelimitexceeded") || reason.equals("quotaexceeded"))) {
            return new CloudException(
                    CloudException.Kind.THROTTLED,
                    route,
                    NAME + " is throttling this project"
                            + (error.findValuesAsString("quota_metric").stream()
                                            .anyMatch(metric -> metric.startsWith(FILTER_QUOTA))
                                    ? ", whose many instances use up the quota " + FILTER_QUOTA
                                    : "")
                            + "; it will be asked again, and a longer refresh.api eases its quota",
                    Backoff.retryAfter(response.header("retry-after")));
        }
        String remedy = "grant " + permission + " in the instance's project";
        if (reasons.contains("accesstokenscopeinsufficient") || reasons.contains("insufficientpermissions")) {
            remedy = "the token lacks a scope; give the machine the access scope compute.readonly, or "
                    + (route == Route.BATCH
                            ? "use Workload Identity, for which a pod needs hostNetwork: false"
                            : "use controller mode");
        } else if (reasons.contains("accessnotconfigured") || reasons.contains("servicedisabled")) {
            remedy = "enable compute.googleapis.com in the project";
        } else if (response.status() == 401) {
            remedy = "check that the Google credentials are current";
        }
        return CloudException.ofStatus(route, NAME, response, remedy);
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }
}
