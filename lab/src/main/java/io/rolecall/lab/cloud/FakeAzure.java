package io.rolecall.lab.cloud;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An Azure machine's IMDS, its managed identity, Entra ID's token endpoint, and Resource Manager's Tags API. */
public final class FakeAzure extends FakeServer implements FakeCloud {
    public static final String FEDERATED_TOKEN = "the-federated-token";

    public static final String CLIENT_SECRET = "SECRETclient";
    public static final String ACCESS_TOKEN = "SECRETaccess";
    static final String SIZE = "Standard_D4s_v5";
    static final String VM_ID = "02aab8a4-74ef-476e-8182-f6d2ba4166a6";
    static final String RESOURCE_GROUP = "/subscriptions/0000-1111/resourceGroups/MC_Shop(EU)_westeurope";
    static final String SCALE_SET = RESOURCE_GROUP + "/providers/Microsoft.Compute/virtualMachineScaleSets/pool1";
    private static final String TAGS_API = "/providers/Microsoft.Resources/tags/default";

    /** What kind of machine it is. */
    public enum Shape {
        VM,
        UNIFORM,
        FLEXIBLE
    }

    /** In a uniform scale set these are all that an instance has, and IMDS shows them as they were at boot. */
    public final Map<String, String> scaleSetTags = new ConcurrentHashMap<>();

    public final Map<String, String> resourceGroupTags = new ConcurrentHashMap<>();

    /** The client ids of the machine's identities, when it has several. */
    public volatile Set<String> identities = Set.of();

    public volatile boolean mayReadTags = true;

    /** Whether Resource Manager shows the machines and the scale set with a managed identity. */
    public volatile boolean hasIdentity = true;

    /** If there are any, they have this many user-assigned identities in place of a system-assigned one. */
    public volatile int userIdentities;

    public volatile String azEnvironment = "AzurePublicCloud";

    /** How many machines a page of a list holds. Azure does not say, so by default there are few, to make the tests turn pages. */
    public volatile int pageSize = 3;

    /** The time by which the rate limits go, which a test may move. */
    public volatile InstantSource clock = InstantSource.system();

    private final RateLimit ofSubscription = new RateLimit(250, 1500, this::now);
    private final RateLimit ofResource = new RateLimit(36, 12, this::now);
    private final RateLimit ofInstanceList = new RateLimit(30, 10, this::now);
    private final RateLimit ofVmList = new RateLimit(900, 300, this::now);
    private final AtomicInteger throttled = new AtomicInteger();

    private final List<AzureMachine> others = new CopyOnWriteArrayList<>();
    private final Shape shape;
    private final Map<String, String> tags;
    private final Map<String, String> tagsAtBoot;

    public FakeAzure(Map<String, String> tags) {
        this(Shape.VM, tags, false);
    }

    /** With TLS it is good for Entra ID and Resource Manager only. */
    public FakeAzure(Shape shape, Map<String, String> tags, boolean tls) {
        super(tls);
        this.shape = shape;
        this.tags = shape == Shape.UNIFORM ? scaleSetTags : new ConcurrentHashMap<>();
        this.tags.putAll(tags);
        tagsAtBoot = Map.copyOf(tags);
    }

    public static boolean isImds(Call call) {
        return call.path().equals("/metadata/instance/compute");
    }

    public static boolean isToken(Call call) {
        return call.path().endsWith("/token");
    }

    public static boolean isResourceManager(Call call) {
        return call.path().endsWith(TAGS_API);
    }

    @Override
    public Map<String, String> tags() {
        return tags;
    }

    @Override
    public Map<String, String> dmi() {
        return Map.of("sys_vendor", "Microsoft Corporation", "chassis_asset_tag", "7783-7084-3265-9085-8269-3286-77");
    }

    @Override
    public String providerId() {
        return self().providerId();
    }

    public static boolean isCompute(Call call) {
        return call.path().contains("/Microsoft.Compute/") && !isResourceManager(call);
    }

    /** Adds a machine that only Resource Manager shows. One in the uniform scale set has that set's tags. */
    public synchronized AzureMachine launch(Shape kind, String computerName, Map<String, String> machineTags) {
        AzureMachine machine = kind == Shape.UNIFORM
                ? new AzureMachine(kind, String.valueOf(10 + others.size()), computerName, scaleSetTags)
                : new AzureMachine(kind, "vm-" + computerName, computerName, new ConcurrentHashMap<>(machineTags));
        others.add(machine);
        return machine;
    }

    List<AzureMachine> all() {
        return Stream.concat(Stream.of(self()), others.stream()).toList();
    }

    private AzureMachine self() {
        return new AzureMachine(shape, shape == Shape.UNIFORM ? "2" : "vm1", "Computer000002", tags);
    }

    private String resourceId() {
        return self().resourceId();
    }

    @Override
    protected Reply answer(Call call) {
        if (isResourceManager(call) || isCompute(call)) {
            return resourceManager(call);
        }
        if (call.method().equals("POST")) {
            // An assertion that starts like a JWT is one that a certificate has signed.
            return call.parameter("client_assertion").equals(FEDERATED_TOKEN)
                            || call.parameter("client_assertion").startsWith("eyJ")
                            || call.parameter("client_secret").equals(CLIENT_SECRET)
                    ? token(call)
                    : Reply.json(400, Json.object().put("error", "invalid_client"));
        }
        if (!call.header("metadata").equals("true")
                || !call.header("x-forwarded-for").isEmpty()
                || call.parameter("api-version").isEmpty()) {
            return Reply.json(
                    400,
                    Json.object().put("error", "Bad request. Required metadata header or api-version not specified"));
        }
        if (isToken(call)) {
            return identities.isEmpty() || identities.contains(call.parameter("client_id"))
                    ? token(call)
                    : Reply.json(
                            400,
                            Json.object()
                                    .put("error", "invalid_request")
                                    .put("error_description", "Multiple user assigned identities exist"));
        }
        return isImds(call) ? Reply.json(200, compute()) : Reply.html(404);
    }

    private static Reply token(Call call) {
        return Reply.json(
                200,
                Json.object()
                        .put("access_token", ACCESS_TOKEN)
                        .put("token_type", "Bearer")
                        .put("expires_in", "86400")
                        .put(
                                "expires_on",
                                String.valueOf(
                                        Instant.now().plus(Duration.ofDays(1)).getEpochSecond()))
                        .put("resource", call.parameter("resource")));
    }

    private JsonNode compute() {
        ObjectNode compute = Json.object()
                .put("azEnvironment", azEnvironment)
                .put("location", "westeurope")
                .put("name", shape == Shape.UNIFORM ? "pool1_2" : "vm1")
                .put("priority", "")
                .put("resourceId", resourceId())
                .put("subscriptionId", "0000-1111")
                .put("userData", "SECRETuserdata")
                .put("vmId", VM_ID)
                .put("vmScaleSetName", shape == Shape.VM ? "" : "pool1")
                .put("vmSize", SIZE)
                .put("zone", "2");
        compute.putArray("publicKeys").addObject().put("keyData", "ssh-rsa SECRETkey");
        compute.putObject("virtualMachineScaleSet").put("id", shape == Shape.FLEXIBLE ? SCALE_SET : "");
        Map<String, String> shown = new TreeMap<>(shape == Shape.UNIFORM ? tagsAtBoot : tags);
        compute.put(
                "tags",
                shown.entrySet().stream()
                        .map(tag -> tag.getKey() + ":" + tag.getValue())
                        .collect(joining(";")));
        ArrayNode list = compute.putArray("tagsList");
        shown.forEach((name, value) -> list.addObject().put("name", name).put("value", value));
        return compute;
    }

    private Reply resourceManager(Call call) {
        if (!call.header("authorization").equals("Bearer " + ACCESS_TOKEN)) {
            return error(401, "InvalidAuthenticationToken");
        }
        if (!mayReadTags) {
            return error(403, "AuthorizationFailed");
        }
        if (!ofSubscription.allows("")
                || (isCompute(call) && !computeLimit(call).allows(Text.lowerAscii(call.path())))) {
            throttled.incrementAndGet();
            return error(429, "OperationNotAllowed").withHeader("Retry-After", "5");
        }
        if (isCompute(call)) {
            return new FakeComputeApi(this).answer(call);
        }
        String scope = call.path().replace(TAGS_API, "");
        Map<String, String> found = scope.equalsIgnoreCase(RESOURCE_GROUP)
                ? resourceGroupTags
                : scope.equals(SCALE_SET) && all().stream().anyMatch(machine -> machine.shape() != Shape.VM)
                        ? scaleSetTags
                        : scope.equals(resourceId()) && shape != Shape.UNIFORM ? tags : null;
        if (found == null) {
            return error(404, "ResourceNotFound");
        }
        ObjectNode body = Json.object().put("name", "default");
        ObjectNode properties = body.putObject("properties");
        found.forEach((name, value) -> properties.withObjectProperty("tags").put(name, value));
        return Reply.json(200, body);
    }

    private Instant now() {
        return clock.instant();
    }

    private RateLimit computeLimit(Call call) {
        return !call.path().endsWith("/virtualMachines")
                ? ofResource
                : call.path().contains("/virtualMachineScaleSets/") ? ofInstanceList : ofVmList;
    }

    /** How many requests have gone beyond one of Azure's documented limits. */
    public int throttled() {
        return throttled.get();
    }

    public static boolean isScaleSetRead(Call call) {
        return call.path().equalsIgnoreCase(SCALE_SET);
    }

    public static boolean isList(Call call) {
        return call.path().endsWith("/virtualMachines");
    }

    public static Reply error(int status, String code) {
        ObjectNode body = Json.object();
        body.putObject("error").put("code", code).put("message", "Correlation id " + UUID.randomUUID());
        return Reply.json(status, body);
    }
}
