package io.rolecall.cloud.aws;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.net.Proxies;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;
import tools.jackson.databind.JsonNode;

/** Credentials from the first of these that is configured: keys in the environment, IRSA, a profile in {@code ~/.aws} (not for the
 * agent), Pod Identity or a container's role, and the instance profile.
 *
 * <p>The SDK's own chain dials IMDS from any laptop, and when the configured source fails it moves on to the node's role, which hides
 * the cause. Of its single providers, only that for profiles is used. Those for containers and instances send by themselves, with no
 * limit on an answer's size. Neither they nor that for IRSA can be told to {@linkplain #forget forget} credentials that IAM has refused.
 */
final class AwsCredentialSource implements AwsCredentialsProvider {
    private static final Duration RENEW_EARLY = Duration.ofMinutes(5);
    private static final Duration AFTER_FAILED_RENEWAL = Duration.ofSeconds(30);
    private static final String RELATIVE_URI = "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI";
    private static final String ECS_AGENT = "169.254.170.2";
    private static final Set<String> CREDENTIAL_AGENTS = Set.of("169.254.170.23", "[fd00:ec2::23]", ECS_AGENT);

    private final SdkClients clients;
    private final Host host;
    private final InstantSource clock;
    private @Nullable AwsCredentials cached;

    /** When to fetch credentials again, though the cached ones may last longer. */
    private Instant renewAt = Instant.MIN;

    /** The sources that depend on where the process runs. */
    interface Host {
        /** The credentials document of the machine's instance profile; empty if it has none. */
        Optional<String> instanceProfile() throws CloudException;

        default Optional<AwsCredentials> userProfile(String region) throws CloudException {
            return Optional.empty();
        }
    }

    AwsCredentialSource(SdkClients clients, Host host, InstantSource clock) {
        this.clients = clients;
        this.host = host;
        this.clock = clock;
    }

    @Override
    public synchronized AwsCredentials resolveCredentials() {
        Instant now = clock.instant();
        AwsCredentials valid =
                cached != null && cached.expirationTime().filter(now::isBefore).isPresent() ? cached : null;
        if (valid != null && now.isBefore(renewAt)) {
            return valid;
        }
        try {
            AwsCredentials fresh = fetch();
            cached = fresh;
            renewAt = fresh.expirationTime().orElse(now).minus(RENEW_EARLY);
            return fresh;
        } catch (CloudException e) {
            if (valid == null) {
                throw new UncheckedIOException(e);
            }
            renewAt = now.plus(AFTER_FAILED_RENEWAL);
            return valid;
        }
    }

    /** Says what a call's failure means, and has the credentials renewed unless the call was only throttled. */
    CloudException explain(RuntimeException thrown, String action, String remedyIfRefused) {
        CloudException failure = ApiFailures.translate(thrown, action, remedyIfRefused);
        if (failure.kind() != CloudException.Kind.THROTTLED) {
            forget();
        }
        return failure;
    }

    /** Has the credentials renewed after a failure, since the operator may fix it by attaching another IAM role. */
    synchronized void forget() {
        renewAt = Instant.MIN;
    }

    private AwsCredentials fetch() throws CloudException {
        Environment environment = clients.environment();
        Optional<String> keyId = environment.get("AWS_ACCESS_KEY_ID");
        Optional<String> secret = environment.get("AWS_SECRET_ACCESS_KEY");
        if (keyId.isPresent() && secret.isPresent()) {
            return environment
                    .get("AWS_SESSION_TOKEN")
                    .<AwsCredentials>map(token -> AwsSessionCredentials.create(keyId.get(), secret.get(), token))
                    .orElseGet(() -> AwsBasicCredentials.create(keyId.get(), secret.get()));
        }
        Optional<String> tokenFile = environment.get("AWS_WEB_IDENTITY_TOKEN_FILE");
        Optional<String> role = environment.get("AWS_ROLE_ARN");
        if (tokenFile.isPresent() && role.isPresent()) {
            return fromWebIdentity(role.get(), readToken(tokenFile.get()));
        }
        Optional<AwsCredentials> fromProfile = host.userProfile(clients.region());
        if (fromProfile.isPresent()) {
            return fromProfile.get();
        }
        Optional<URI> agent = Urls.in(environment, "AWS_CONTAINER_CREDENTIALS_FULL_URI")
                .or(() -> environment
                        .get(RELATIVE_URI)
                        .map(path -> Urls.parse(RELATIVE_URI, "http://" + ECS_AGENT + path)));
        if (agent.isPresent()) {
            return fromPodIdentity(agent.get());
        }
        return parse(
                Imds.NAME,
                host.instanceProfile()
                        .orElseThrow(
                                () -> CloudException.refused(
                                        Route.METADATA,
                                        "the instance has no IAM role; attach an instance profile that allows ec2:DescribeInstances or ec2:DescribeTags, or use IRSA or Pod Identity")));
    }

    private AwsCredentials fromWebIdentity(String role, String token) throws CloudException {
        String session = clients.environment().get("AWS_ROLE_SESSION_NAME").orElse("rolecall");
        try (StsClient sts =
                clients.build(StsClient.builder(), AwsEndpoints.STS, AnonymousCredentialsProvider.create())) {
            Credentials issued = sts.assumeRoleWithWebIdentity(request ->
                            request.roleArn(role).roleSessionName(session).webIdentityToken(token))
                    .credentials();
            if (issued == null) {
                throw CloudException.malformed(Route.API, "STS", "credentials");
            }
            return session(issued.accessKeyId(), issued.secretAccessKey(), issued.sessionToken(), issued.expiration());
        } catch (RuntimeException e) {
            throw ApiFailures.translate(
                    e,
                    "sts:AssumeRoleWithWebIdentity",
                    "check that the role in AWS_ROLE_ARN trusts this service account");
        }
    }

    private AwsCredentials fromPodIdentity(URI agent) throws CloudException {
        String who = "the Pod Identity agent";
        if (!"https".equals(agent.getScheme())
                && !Proxies.isLoopback(agent)
                && !CREDENTIAL_AGENTS.contains(agent.getHost())) {
            throw CloudException.refused(
                    Route.CREDENTIALS,
                    "AWS_CONTAINER_CREDENTIALS_FULL_URI would send the pod's token off the node in clear text; point it at "
                            + who);
        }
        Optional<String> file = clients.environment().get("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
        Optional<String> token = file.isPresent()
                ? Optional.of(readToken(file.get()))
                : clients.environment().get("AWS_CONTAINER_AUTHORIZATION_TOKEN");
        Transport.Response response = clients.transport()
                .send(Transport.Request.get(
                        Route.CREDENTIALS,
                        agent,
                        token.map(value -> Map.of("Authorization", value)).orElse(Map.of())));
        if (response.status() != 200) {
            throw CloudException.ofStatus(
                    Route.CREDENTIALS, who, response, "check the service account's Pod Identity association");
        }
        return parse(who, response.text());
    }

    private static AwsCredentials parse(String who, String body) throws CloudException {
        JsonNode document = Json.parseObject(body).orElseGet(Json::object);
        if (Json.text(document, "AccessKeyId").isEmpty()
                || Json.text(document, "SecretAccessKey").isEmpty()) {
            throw CloudException.malformed(Route.CREDENTIALS, who, "credentials");
        }
        return session(
                Json.text(document, "AccessKeyId"),
                Json.text(document, "SecretAccessKey"),
                Json.text(document, "Token"),
                Json.time(document, "Expiration").orElse(Instant.EPOCH));
    }

    private static AwsCredentials session(String keyId, String secret, String token, Instant expiry) {
        return AwsSessionCredentials.builder()
                .accessKeyId(keyId)
                .secretAccessKey(secret)
                .sessionToken(token)
                .expirationTime(expiry)
                .build();
    }

    private static String readToken(String file) throws CloudException {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException e) {
            throw CloudException.failed(
                    Route.CREDENTIALS,
                    "the token file " + Text.bare(file) + " cannot be read; check the pod's volumes");
        }
    }
}
