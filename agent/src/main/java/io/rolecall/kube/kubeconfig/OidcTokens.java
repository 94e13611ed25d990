package io.rolecall.kube.kubeconfig;

import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.CredentialException;
import java.time.InstantSource;
import java.util.Optional;

/**
 * The {@code oidc} auth provider, the only one that kubectl still has. Its token is used while it lasts, and never renewed: a
 * renewal can use up the refresh token, so it would have to be saved, and Rolecall does not write to a kubeconfig.
 */
final class OidcTokens implements Credential.Source {
    private final KubeconfigEntry provider;
    private final Credential.Source others;

    /** {@code others} are the user's other credentials. A token or password among them wins, as it does for kubectl. */
    OidcTokens(KubeconfigEntry user, Credential.Source others) {
        this.provider = user.child("auth-provider");
        this.others = others;
        if (user.has("exec")) {
            throw user.invalid("auth-provider", "is given together with exec; keep one");
        }
        if (!provider.text("name").equals(Optional.of("oidc"))) {
            throw provider.invalid("name", "is not oidc; use that provider's exec plugin, as kubectl has to");
        }
    }

    @Override
    public Credential current() throws CredentialException {
        Credential credential = others.current();
        if (!credential.headers().isEmpty()) {
            return credential;
        }
        KubeconfigEntry config = provider.child("config");
        String token = config.text("id-token").orElse("");
        if (Credential.claimsOf(token).path("exp").asDouble(0)
                <= InstantSource.system().instant().getEpochSecond()) {
            throw new CredentialException(
                    config.describe("id-token")
                            + " is missing or has expired, and Rolecall does not renew it; run any kubectl command first, which does");
        }
        return credential.withToken(token, config.describe("id-token"));
    }
}
