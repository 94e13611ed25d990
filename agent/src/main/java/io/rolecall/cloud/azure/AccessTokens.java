package io.rolecall.cloud.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.net.Failures;
import io.rolecall.process.Environment;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Tokens for Resource Manager, from one of azure-identity's credentials, whose requests go through the transport. */
final class AccessTokens implements ResourceManager.Tokens {
    private final String scope;
    private final IdentityBridge bridge;
    private final TokenCredential credential;

    /** Builds a credential that sends through the pipeline. */
    interface CredentialFactory {
        TokenCredential build(HttpPipeline pipeline) throws CloudException;
    }

    /** {@code remedy} says what to check if Entra ID refuses. */
    AccessTokens(
            AzureEndpoints endpoints,
            Environment environment,
            Transport transport,
            String remedy,
            CredentialFactory factory)
            throws CloudException {
        scope = endpoints.scope();
        bridge = new IdentityBridge(transport, AzureEndpoints.imds(environment), remedy);
        // With no retry policy in the pipeline, retrying is left to the caller.
        credential = factory.build(new HttpPipelineBuilder().httpClient(bridge).build());
    }

    /** From workload identity where its webhook has set the pod up, else from the machine's managed identity. */
    static AccessTokens ofMachine(AzureEndpoints endpoints, Environment environment, Transport transport)
            throws CloudException {
        String remedy = "check AZURE_CLIENT_ID and that identity's federated credential for this service account";
        return new AccessTokens(endpoints, environment, transport, remedy, pipeline -> {
            Optional<String> tokenFile = environment.get("AZURE_FEDERATED_TOKEN_FILE");
            if (tokenFile.isPresent()) {
                return new WorkloadIdentityCredentialBuilder()
                        .pipeline(pipeline)
                        .authorityHost(endpoints.authority())
                        .disableInstanceDiscovery()
                        .tokenFilePath(tokenFile.get())
                        .clientId(required(environment, "AZURE_CLIENT_ID"))
                        .tenantId(required(environment, "AZURE_TENANT_ID"))
                        .build();
            }
            ManagedIdentityCredentialBuilder builder = new ManagedIdentityCredentialBuilder().pipeline(pipeline);
            environment.get("AZURE_CLIENT_ID").ifPresent(builder::clientId);
            return builder.build();
        });
    }

    /** A token with time left to run. MSAL keeps it until shortly before it expires. */
    @Override
    public synchronized String get() throws CloudException {
        try {
            return credential
                    .getTokenSync(new TokenRequestContext().addScopes(scope))
                    .getToken();
        } catch (RuntimeException e) {
            // MSAL's own message may quote the answer, and with it a token.
            throw bridge.takeFailure()
                    .or(() -> Failures.find(e, NoSuchFileException.class)
                            .map(_ -> CloudException.failed(
                                    Route.CREDENTIALS,
                                    "the file in AZURE_FEDERATED_TOKEN_FILE does not exist; check the pod's volumes")))
                    .orElseGet(() -> CloudException.malformed(Route.CREDENTIALS, "the identity endpoint", "a token"));
        }
    }

    private static String required(Environment environment, String name) throws CloudException {
        return environment
                .get(name)
                .orElseThrow(() -> CloudException.refused(
                        Route.CREDENTIALS,
                        "AZURE_FEDERATED_TOKEN_FILE is set but " + name
                                + " is not; annotate the service account with azure.workload.identity/client-id"));
    }
}
