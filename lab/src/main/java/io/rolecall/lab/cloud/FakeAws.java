package io.rolecall.lab.cloud;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.json.Json;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An EC2 instance's IMDSv2 and the Pod Identity agent. Requests for the APIs go on to {@link FakeAwsApi}. */
public final class FakeAws extends FakeServer implements FakeCloud {
    public static final String INSTANCE_ID = "i-0aaa1111bbbb2222c";
    public static final String PRIVATE_NAME = "ip-10-255-0-1.ec2.internal";
    public static final String SSO_TOKEN = "the-sso-token";
    public static final String REFRESH_TOKEN = "the-refresh-token";
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    public static final String POD_IDENTITY_PATH = "/v1/credentials";
    public static final String POD_TOKEN = "the-pod's-token";

    private static final String TTL_HEADER = "x-aws-ec2-metadata-token-ttl-seconds";
    private static final String TAGS = "/latest/meta-data/tags/instance";

    /** The auto scaling group's own tags. */
    public final Map<String, String> groupTags = new ConcurrentHashMap<>();

    /** The IAM actions that are allowed. At first these are the stock EKS node role's. */
    public final Set<String> allowed = ConcurrentHashMap.newKeySet();

    /** The account's other instances, by their ids. */
    public final Map<String, Ec2Instance> instances = new ConcurrentHashMap<>();

    /** The tags of the other instances' groups, by the groups' names. */
    public final Map<String, Map<String, String>> otherGroups = new ConcurrentHashMap<>();

    /** What the filter on ids does with one that it does not know, which AWS does not document. */
    public enum UnknownIds {
        SKIPPED,
        NAMED_IN_AN_ERROR,
        UNNAMED_ERROR
    }

    public volatile UnknownIds unknownIds = UnknownIds.SKIPPED;

    /** Whether the account hides this instance from calls that do not ask for managed ones. */
    public volatile boolean isHiddenAsManaged;

    public volatile boolean tagsInImds = true;
    public volatile boolean hasInstanceProfile = true;
    public volatile String privateName = PRIVATE_NAME;
    public volatile String region = "us-east-1";
    public volatile Instant launched = Instant.now().minus(Duration.ofHours(1));
    public volatile @Nullable String group;
    public volatile @Nullable String targetState;

    private final Map<String, String> tags = new ConcurrentHashMap<>();
    /** EC2 allows each action of an account and region a burst of 100 requests, and then 20 a second. */
    final RateLimit ec2Limit = new RateLimit(100, 1200);

    private final FakeAwsApi api = new FakeAwsApi(this);
    private volatile String token = UUID.randomUUID().toString();

    public FakeAws(Map<String, String> tags) {
        this(tags, false);
    }

    /** With TLS it is good for the APIs only. */
    public FakeAws(Map<String, String> tags, boolean tls) {
        super(tls);
        this.tags.putAll(tags);
        allowed.add("ec2:DescribeInstances");
    }

    public static boolean isApi(Call call) {
        return call.method().equals("POST");
    }

    public static boolean isTagRead(Call call) {
        return call.path().startsWith(TAGS);
    }

    /** An error in EC2's format. */
    public static Reply ec2Error(int status, String code) {
        return FakeAwsApi.error(true, status, code);
    }

    @Override
    public Map<String, String> tags() {
        return tags;
    }

    @Override
    public Map<String, String> dmi() {
        return Map.of("sys_vendor", "Amazon EC2");
    }

    @Override
    public String providerId() {
        return "aws:///" + region + "a/" + INSTANCE_ID;
    }

    /** Launches another instance. Its id and its private name are unique among all fakes, which may share a cluster. */
    public Ec2Instance launch(Map<String, String> instanceTags) {
        int number = NUMBERS.incrementAndGet();
        Ec2Instance instance = new Ec2Instance(
                "i-0%016x".formatted(number),
                "ip-10-%d-%d-%d.ec2.internal".formatted(number >> 16, (number >> 8) & 0xff, number & 0xff),
                instanceTags);
        instances.put(instance.id, instance);
        return instance;
    }

    /** The instance whose IMDS this is, as the APIs show it. */
    Ec2Instance self() {
        Ec2Instance self = new Ec2Instance(INSTANCE_ID, privateName, instanceTags());
        self.zone = region + "a";
        self.spot = true;
        self.tagsInImds = tagsInImds;
        self.hasInstanceProfile = hasInstanceProfile;
        self.launched = launched;
        self.lifecycleState = requireNonNullElse(targetState, "InService");
        return self;
    }

    public static boolean isEc2(Call call) {
        return call.parameter("Version").equals("2016-11-15");
    }

    /** As happens when an instance is stopped and started. */
    public void revokeTokens() {
        token = UUID.randomUUID().toString();
    }

    Map<String, String> instanceTags() {
        Map<String, String> all = new TreeMap<>(tags);
        Optional.ofNullable(group).ifPresent(name -> all.put("aws:autoscaling:groupName", name));
        return all;
    }

    @Override
    protected Reply answer(Call call) {
        if (call.path().endsWith("/token") && call.method().equals("POST")) {
            return renewLogin(call);
        }
        if (isApi(call)) {
            return api.answer(call);
        }
        if (call.path().equals("/federation/credentials")) {
            ObjectNode reply = Json.object();
            reply.putObject("roleCredentials")
                    .put("accessKeyId", "ASIASSO")
                    .put("secretAccessKey", "SECRETkey")
                    .put("sessionToken", "SECRETsession")
                    .put("expiration", Instant.now().plusSeconds(3600).toEpochMilli());
            return call.header("x-amz-sso_bearer_token").equals(SSO_TOKEN) ? Reply.json(200, reply) : Reply.html(401);
        }
        if (call.path().equals(POD_IDENTITY_PATH)) {
            return call.header("authorization").equals(POD_TOKEN) ? credentials("ASIAPODIDENTITY") : Reply.html(400);
        }
        if (call.method().equals("PUT")) {
            String ttl = call.header(TTL_HEADER);
            if (!call.path().equals("/latest/api/token")
                    || !call.header("x-forwarded-for").isEmpty()) {
                return Reply.html(403);
            }
            return ttl.matches("[1-9][0-9]{0,4}") && Integer.parseInt(ttl) <= 21_600
                    ? Reply.text(token).withHeader(TTL_HEADER, ttl)
                    : Reply.html(400);
        }
        return call.header("x-aws-ec2-metadata-token").equals(token)
                ? item(call.uri().getRawPath()).orElse(Reply.html(404))
                : Reply.html(401);
    }

    /** The services behind {@code aws sso login}, at /token, and {@code aws login}, at /v1/token. */
    private static Reply renewLogin(Call call) {
        if (!call.body().contains(REFRESH_TOKEN)) {
            return Reply.json(400, Json.object().put("error", "invalid_grant").put("message", "the login has ended"))
                    .withHeader(
                            "x-amzn-ErrorType",
                            call.path().equals("/token") ? "InvalidGrantException" : "AccessDeniedException");
        }
        ObjectNode reply = Json.object()
                .put("expiresIn", 3600)
                .put("refreshToken", REFRESH_TOKEN)
                .put("tokenType", "Bearer");
        if (call.path().equals("/token")) {
            reply.put("accessToken", SSO_TOKEN);
        } else {
            reply.putObject("accessToken")
                    .put("accessKeyId", "ASIALOGIN")
                    .put("secretAccessKey", "SECRETkey")
                    .put("sessionToken", "SECRETsession");
        }
        return Reply.json(200, reply);
    }

    private Optional<Reply> item(String path) {
        if (path.startsWith(TAGS)) {
            Map<String, String> all = instanceTags();
            return Optional.ofNullable(
                            path.equals(TAGS)
                                    ? String.join("\n", all.keySet())
                                    : all.get(path.substring(TAGS.length() + 1)))
                    .filter(_ -> tagsInImds)
                    .map(Reply::text);
        }
        return switch (path.replace("/latest/meta-data/", "")) {
            case "/latest/dynamic/instance-identity/document" ->
                Optional.of(Reply.text(Json.write(Json.object()
                        .put("accountId", "123456789012")
                        .put("architecture", "x86_64")
                        .put("availabilityZone", region + "a")
                        .putNull("billingProducts")
                        .put("instanceId", INSTANCE_ID)
                        .put("instanceType", "g5.xlarge")
                        .putNull("kernelId")
                        .put("pendingTime", launched.toString())
                        .put("region", region))));
            case "instance-life-cycle" -> Optional.of(Reply.text("spot"));
            case "autoscaling/target-lifecycle-state" ->
                Optional.ofNullable(targetState).map(Reply::text);
            case "iam/security-credentials/" ->
                Optional.of(Reply.text("node-role")).filter(_ -> hasInstanceProfile);
            case "iam/security-credentials/node-role" -> Optional.of(credentials("ASIAINSTANCEPROFILE"));
            case "/latest/user-data" -> Optional.of(Reply.text("SECRET user data"));
            default -> Optional.empty();
        };
    }

    private static Reply credentials(String keyId) {
        return Reply.text(Json.write(Json.object()
                .put("Code", "Success")
                .put("AccessKeyId", keyId)
                .put("SecretAccessKey", "SECRETkey")
                .put("Token", "SECRETsession")
                .put("Expiration", Instant.now().plus(Duration.ofHours(6)).toString())));
    }
}
