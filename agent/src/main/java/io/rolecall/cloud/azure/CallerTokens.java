package io.rolecall.cloud.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpPipeline;
import com.azure.identity.AadCredentialBuilderBase;
import com.azure.identity.AzureCliCredentialBuilder;
import com.azure.identity.ClientCertificateCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.core.Text;
import io.rolecall.process.Environment;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tokens for whoever reads the fleet, from the first of these that is there: a service principal in the environment, workload
 * identity, the Azure CLI's login, and a managed identity. The CLI comes before the last, since hosted CI runners are Azure
 * machines too. azure-identity's own chain is not used, since it dials IMDS from any laptop.
 */
final class CallerTokens implements ResourceManager.Tokens {
    private static final String REMEDY =
            "; run az login, set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or give the pod an identity. They must be allowed to read the machines";
    private static final Duration CLI_TIME_LIMIT = Duration.ofSeconds(60);
    /** After a failure the CLI is not run again for this long, or a command would run it for each scale set. */
    private static final Duration AFTER_CLI_FAILURE = Duration.ofMinutes(1);

    private static final int MAX_CLI_MESSAGE = 200;
    private static final Duration RENEW_EARLY = Duration.ofMinutes(2);

    private final AzureEndpoints endpoints;
    private final CloudAccess access;
    private final Environment environment;
    private final boolean onThisCloud;
    private final Optional<AccessTokens> configured;
    private @Nullable AccessTokens managed;
    private Instant nextCliRun = Instant.MIN;
    private String cliFailure = "";
    private @Nullable AccessToken fromCli;

    CallerTokens(AzureEndpoints endpoints, CloudAccess access, boolean onThisCloud) throws CloudException {
        this.endpoints = endpoints;
        this.access = access;
        this.onThisCloud = onThisCloud;
        environment = access.environment();
        if (environment
                .get("AZURE_CLIENT_SECRET")
                .or(() -> environment.get("AZURE_CLIENT_CERTIFICATE_PATH"))
                .isPresent()) {
            configured = Optional.of(new AccessTokens(
                    endpoints,
                    environment,
                    access.transport(),
                    "check AZURE_TENANT_ID, AZURE_CLIENT_ID and the service principal's secret or certificate",
                    this::servicePrincipal));
        } else if (environment.get("AZURE_FEDERATED_TOKEN_FILE").isPresent()) {
            configured = Optional.of(AccessTokens.ofMachine(endpoints, environment, access.transport()));
        } else {
            configured = Optional.empty();
        }
    }

    @Override
    public synchronized String get() throws CloudException {
        if (configured.isPresent()) {
            return configured.get().get();
        }
        Optional<String> login = cliToken();
        if (login.isPresent()) {
            return login.get();
        }
        if (!onThisCloud) {
            throw CloudException.noCredentials(
                    CloudException.Kind.REFUSED, "there are no Azure credentials" + cliFailure + REMEDY);
        }
        try {
            if (managed == null) {
                managed = AccessTokens.ofMachine(endpoints, environment, access.transport());
            }
            return managed.get();
        } catch (CloudException e) {
            throw CloudException.noCredentials(
                    e.kind(), "there are no Azure credentials (" + e.reason() + ")" + cliFailure + REMEDY);
        }
    }

    /** Empty if the CLI is not installed or not signed in. Each run takes a second or more, so its token is kept. */
    private Optional<String> cliToken() {
        boolean installed = Text.pieces(environment.get("PATH").orElse(""), File.pathSeparator).stream()
                .anyMatch(directory -> new File(directory, "az").canExecute());
        Instant soon = access.clocks().wall().instant().plus(RENEW_EARLY);
        Instant now = access.clocks().steady().instant();
        if (installed
                && !now.isBefore(nextCliRun)
                && (fromCli == null || fromCli.getExpiresAt().toInstant().isBefore(soon))) {
            AzureCliCredentialBuilder cli = new AzureCliCredentialBuilder().processTimeout(CLI_TIME_LIMIT);
            environment.get("AZURE_TENANT_ID").ifPresent(cli::tenantId);
            try {
                fromCli = cli.build().getTokenSync(new TokenRequestContext().addScopes(endpoints.scope()));
            } catch (RuntimeException e) {
                nextCliRun = now.plus(AFTER_CLI_FAILURE);
                // azure-identity has already taken any token out of the CLI's output.
                cliFailure = " (the Azure CLI: "
                        + Text.abbreviate(
                                Text.printable(String.valueOf(e.getMessage())
                                        .strip()
                                        .lines()
                                        .findFirst()
                                        .orElse("")),
                                MAX_CLI_MESSAGE)
                        + ")";
                fromCli = null;
            }
        }
        return Optional.ofNullable(fromCli).map(AccessToken::getToken);
    }

    private TokenCredential servicePrincipal(HttpPipeline pipeline) throws CloudException {
        Optional<String> secret = environment.get("AZURE_CLIENT_SECRET");
        if (secret.isPresent()) {
            return identified(new ClientSecretCredentialBuilder(), pipeline)
                    .clientSecret(secret.get())
                    .build();
        }
        String file = required("AZURE_CLIENT_CERTIFICATE_PATH");
        if (!new File(file).canRead()) {
            throw CloudException.noCredentials(
                    CloudException.Kind.REFUSED, "the file in AZURE_CLIENT_CERTIFICATE_PATH cannot be read");
        }
        ClientCertificateCredentialBuilder builder = identified(new ClientCertificateCredentialBuilder(), pipeline);
        Optional<String> password = environment.get("AZURE_CLIENT_CERTIFICATE_PASSWORD");
        return (password.isPresent()
                        ? builder.pfxCertificate(file).clientCertificatePassword(password.get())
                        : builder.pemCertificate(file))
                .build();
    }

    private <B extends AadCredentialBuilderBase<B>> B identified(B builder, HttpPipeline pipeline)
            throws CloudException {
        return builder.pipeline(pipeline)
                .authorityHost(endpoints.authority())
                .disableInstanceDiscovery()
                .tenantId(required("AZURE_TENANT_ID"))
                .clientId(required("AZURE_CLIENT_ID"));
    }

    private String required(String name) throws CloudException {
        return environment
                .get(name)
                .orElseThrow(() -> CloudException.noCredentials(
                        CloudException.Kind.REFUSED,
                        "a service principal's secret or certificate is set, but " + name + " is not; set it too"));
    }
}
