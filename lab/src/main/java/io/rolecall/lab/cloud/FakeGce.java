package io.rolecall.lab.cloud;

import static java.util.stream.Collectors.joining;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** A Compute Engine instance's metadata server, Google's token service, and the Compute API, whose pages are short. */
public final class FakeGce extends FakeServer implements FakeCloud {
    public static final String PROJECT = "shop-prod";
    static final String MACHINE_TYPE = "n2-standard-4";
    public static final String ACCESS_TOKEN = "SECRETaccess";
    public static final String REFRESH_TOKEN = "SECRETrefresh";
    private static final String METADATA = "/computeMetadata/v1/";
    private static final String PROJECTS = "/compute/v1/projects/";
    private static final int PAGE_SIZE = 3;

    /** The instance whose metadata server this is. */
    public final GceInstance self = new GceInstance("gke-shop-pool-1");

    public final Set<String> unreachableZones = ConcurrentHashMap.newKeySet();
    public volatile boolean hasServiceAccount = true;

    /** How many more instances the project has, which no filter matches. */
    public volatile int unrelatedInstances;

    private final RateLimit reads = new RateLimit(1500, 1500);

    /** Charged for each 10,000 instances that a list's filter drops. */
    private final RateLimit filtering = new RateLimit(75, 75);

    private final List<GceInstance> instances = new CopyOnWriteArrayList<>(List.of(self));
    private final Map<String, String> tags;

    public FakeGce(Map<String, String> attributes) {
        this(attributes, false);
    }

    public FakeGce(Map<String, String> tags, boolean asLabels) {
        super(false);
        this.tags = asLabels ? self.labels : self.attributes;
        this.tags.putAll(tags);
    }

    /** What {@code gcloud auth application-default login} leaves. */
    public static Path loginFile() {
        return Scratch.file(
                "application_default_credentials.json",
                Json.write(Json.object()
                        .put("type", "authorized_user")
                        .put("client_id", "client")
                        .put("client_secret", "SECRETclient")
                        .put("refresh_token", REFRESH_TOKEN)));
    }

    public static boolean isAttributeRead(Call call) {
        return call.path().startsWith(METADATA + "instance/attributes/");
    }

    public static boolean isCompute(Call call) {
        return call.path().startsWith(PROJECTS);
    }

    /** An error in the Compute API's format. */
    public static Reply error(int status, String reason) {
        ObjectNode body = Json.object();
        body.putObject("error")
                .put("code", status)
                .put("message", "Request " + UUID.randomUUID())
                .putArray("errors")
                .addObject()
                .put("reason", reason);
        return Reply.json(status, body);
    }

    /** Adds an instance that only the Compute API shows. */
    public GceInstance launch(String name, Map<String, String> attributes) {
        GceInstance instance = new GceInstance(name);
        instance.attributes.putAll(attributes);
        instances.add(instance);
        return instance;
    }

    @Override
    public Map<String, String> tags() {
        return tags;
    }

    @Override
    public Map<String, String> dmi() {
        return Map.of("product_name", "Google Compute Engine");
    }

    @Override
    public String providerId() {
        return self.providerId();
    }

    @Override
    protected Reply answer(Call call) {
        if (isCompute(call)) {
            return call.header("authorization").equals("Bearer " + ACCESS_TOKEN)
                    ? compute(call)
                    : error(401, "authError");
        }
        if (call.method().equals("POST")) {
            boolean known = call.parameter("refresh_token").equals(REFRESH_TOKEN)
                    || call.parameter("assertion").startsWith("eyJ")
                    || !call.parameter("subject_token").isEmpty();
            return known
                    ? Reply.json(200, token())
                    : Reply.json(400, Json.object().put("error", "invalid_grant"));
        }
        Reply reply =
                call.header("metadata-flavor").equals("Google") && call.path().startsWith(METADATA)
                        ? item(call.path().substring(METADATA.length()))
                                .map(Reply::text)
                                .orElse(Reply.html(404))
                        : Reply.html(403);
        return reply.withHeader("Metadata-Flavor", "Google");
    }

    private static ObjectNode token() {
        return Json.object()
                .put("access_token", ACCESS_TOKEN)
                .put("expires_in", 3599)
                .put("token_type", "Bearer")
                .put("issued_token_type", "urn:ietf:params:oauth:token-type:access_token");
    }

    private Optional<String> item(String key) {
        return Optional.ofNullable(
                switch (key) {
                    case "project/project-id" -> self.project;
                    case "instance/id" -> self.id();
                    case "instance/name" -> self.name;
                    case "instance/zone" -> "projects/123456789/zones/" + self.zone;
                    case "instance/machine-type" -> "projects/123456789/machineTypes/" + MACHINE_TYPE;
                    case "instance/scheduling/preemptible" -> self.spot && !self.onlyModelSaysSpot ? "TRUE" : "FALSE";
                    case "instance/scheduling/provisioning-model" -> self.onlyModelSaysSpot ? "SPOT" : null;
                    case "instance/tags" ->
                        self.networkTags.stream().map(tag -> "\"" + tag + "\"").collect(joining(",", "[", "]"));
                    case "instance/attributes/" ->
                        new TreeSet<>(self.attributes.keySet())
                                .stream().map(name -> name + "\n").collect(joining());
                    case "instance/service-accounts/default/token" -> hasServiceAccount ? Json.write(token()) : null;
                    default -> self.attributes.get(key.replace("instance/attributes/", ""));
                });
    }

    private Reply compute(Call call) {
        if (!reads.allows("")) {
            return overQuota("read_requests");
        }
        boolean withAttributes =
                call.parameter("fields").isEmpty() || call.parameter("fields").contains("metadata");
        if (!call.path().endsWith("/aggregated/instances")) {
            return call.path().equals(PROJECTS + self.project + "/zones/" + self.zone + "/instances/" + self.name)
                    ? Reply.json(200, self.json(withAttributes))
                    : error(404, "notFound");
        }
        if (!filtering.allows("", unrelatedInstances / 10_000)) {
            return overQuota("filtered_list_cost_overhead");
        }
        Pattern names = Pattern.compile(call.parameter("filter").replaceFirst("^name eq \"(.*)\"$", "$1"));
        List<GceInstance> found = instances.stream()
                .filter(each -> call.path().startsWith(PROJECTS + each.project + "/")
                        && names.matcher(each.name).matches()
                        && !unreachableZones.contains(each.zone))
                .toList();
        int start = call.parameter("pageToken").isEmpty() ? 0 : Integer.parseInt(call.parameter("pageToken"));
        ObjectNode page = Json.object().put("kind", "compute#instanceAggregatedList");
        ObjectNode zones = page.putObject("items");
        zones.putObject("zones/us-east1-b").putObject("warning").put("code", "NO_RESULTS_ON_PAGE");
        found.stream()
                .skip(start)
                .limit(PAGE_SIZE)
                .forEach(each -> zones.withObjectProperty("zones/" + each.zone)
                        .withArrayProperty("instances")
                        .add(each.json(withAttributes)));
        unreachableZones.forEach(zone -> page.withArrayProperty("unreachables").add("zones/" + zone));
        if (start + PAGE_SIZE < found.size()) {
            page.put("nextPageToken", String.valueOf(start + PAGE_SIZE));
        }
        return call.header("accept-encoding").contains("gzip")
                        && call.header("user-agent").contains("gzip")
                ? Reply.gzipped(Json.write(page))
                : Reply.json(200, page);
    }

    private static Reply overQuota(String metric) {
        ObjectNode body = Json.object();
        ObjectNode error = body.putObject("error").put("code", 403);
        error.putArray("errors").addObject().put("reason", "rateLimitExceeded");
        error.putArray("details")
                .addObject()
                .put("reason", "RATE_LIMIT_EXCEEDED")
                .putObject("metadatas")
                .put("quota_metric", "compute.googleapis.com/" + metric);
        return Reply.json(403, body);
    }
}
