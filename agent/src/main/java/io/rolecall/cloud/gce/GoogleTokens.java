package io.rolecall.cloud.gce;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.net.Failures;
import io.rolecall.process.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tokens from Google's application default credentials: the file in {@code GOOGLE_APPLICATION_CREDENTIALS}, else gcloud's
 * login, else the metadata server, which is also how Workload Identity reaches a pod. Google's library gets the tokens, but
 * does not do the search, since it would dial the metadata server from any laptop.
 */
final class GoogleTokens {
    private static final String FILE_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS";
    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";
    private static final Duration RENEW_EARLY = Duration.ofMinutes(3);

    private final CloudAccess access;
    private final GceEndpoints endpoints;
    private final boolean onThisCloud;
    private final GoogleBridge bridge;
    private @Nullable GoogleCredentials credentials;
    private @Nullable AccessToken token;
    private @Nullable String machinesProject;

    GoogleTokens(CloudAccess access, GceEndpoints endpoints, boolean onThisCloud) {
        this.access = access;
        this.endpoints = endpoints;
        this.onThisCloud = onThisCloud;
        bridge = new GoogleBridge(access.transport(), endpoints);
    }

    synchronized String get() throws CloudException {
        Instant soon = access.clocks().wall().instant().plus(RENEW_EARLY);
        if (token == null
                || token.getExpirationTime() == null
                || token.getExpirationTime().toInstant().isBefore(soon)) {
            GoogleCredentials source = credentials();
            try {
                token = source.refreshAccessToken();
            } catch (IOException | RuntimeException e) {
                forget();
                // The library's own message may quote the answer, and with it a token.
                throw explain(Failures.find(e, CloudException.class)
                        .orElseGet(() ->
                                CloudException.malformed(Route.CREDENTIALS, "Google's token service", "a token")));
            }
        }
        return token.getTokenValue();
    }

    /** The file is read again too, since the cure may be to replace it. */
    synchronized void forget() {
        token = null;
        credentials = null;
    }

    /** The caller's own project: the one that the environment names, else the key's, else this machine's. */
    synchronized Optional<String> ownProject() throws CloudException {
        Optional<String> named = access.environment().get("GOOGLE_CLOUD_PROJECT");
        if (named.isEmpty() && credentials() instanceof ServiceAccountCredentials key) {
            named = Optional.ofNullable(key.getProjectId());
        }
        if (named.isEmpty() && onThisCloud) {
            if (machinesProject == null) {
                machinesProject =
                        new MetadataServer(endpoints.metadata(), access.transport()).word("project/project-id");
            }
            named = Optional.of(machinesProject);
        }
        return named.filter(InstanceName::isProject);
    }

    private GoogleCredentials credentials() throws CloudException {
        if (credentials == null) {
            Environment environment = access.environment();
            Optional<Path> file = environment
                    .get(FILE_VARIABLE)
                    .map(Path::of)
                    .or(() -> environment
                            .get("CLOUDSDK_CONFIG")
                            .map(Path::of)
                            .or(() -> environment.get("HOME").map(home -> Path.of(home, ".config", "gcloud")))
                            .map(directory -> directory.resolve("application_default_credentials.json"))
                            .filter(Files::exists));
            if (file.isEmpty() && !onThisCloud) {
                throw missing(CloudException.Kind.REFUSED, "there are no Google credentials");
            }
            credentials = file.isPresent()
                    ? read(file.get())
                    : ComputeEngineCredentials.newBuilder()
                            .setHttpTransportFactory(() -> bridge)
                            .build();
        }
        return credentials;
    }

    // The library warns against files from others. This one is the user's own, and may hold any kind of credential.
    @SuppressWarnings("deprecation")
    private GoogleCredentials read(Path file) throws CloudException {
        try (InputStream in = Files.newInputStream(file)) {
            return GoogleCredentials.fromStream(in, () -> bridge)
                    .createScoped(SCOPE)
                    .createWithCustomRetryStrategy(false);
        } catch (IOException | RuntimeException e) {
            throw missing(
                    CloudException.Kind.REFUSED, Text.bare(file.toString()) + " cannot be read as Google credentials");
        }
    }

    /** A refusal leaves the caller with no credentials. A server's error may pass, and so is tried again. */
    private static CloudException explain(CloudException failure) {
        return failure.lacksCredentials() || failure.kind() == CloudException.Kind.REFUSED
                ? missing(failure.kind(), "there are no usable Google credentials (" + failure.reason() + ")")
                : failure;
    }

    private static CloudException missing(CloudException.Kind kind, String what) {
        return CloudException.noCredentials(
                kind,
                what + "; run gcloud auth application-default login, set " + FILE_VARIABLE
                        + ", or give the pod or the node a service account");
    }
}
