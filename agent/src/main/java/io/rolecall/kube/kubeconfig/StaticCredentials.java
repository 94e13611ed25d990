package io.rolecall.kube.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.kube.client.ClientCertificate;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.CredentialException;
import io.rolecall.kube.client.PemSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The credentials that a kubeconfig's user holds, or names the files of: a certificate, and a token or a password. */
final class StaticCredentials implements Credential.Source {
    private final KubeconfigEntry user;
    private final Optional<PemSource> certificate;
    private final Optional<PemSource> key;
    private final Optional<Path> tokenFile;
    private final String token;
    private final boolean hasPassword;

    StaticCredentials(KubeconfigEntry user) {
        this.user = user;
        certificate = user.pem("client-certificate");
        key = user.pem("client-key");
        tokenFile = user.path("tokenFile");
        token = user.headerValue("token", user.text("token").orElse(""));
        hasPassword = user.has("username") || user.has("password");
        if (certificate.isPresent() && key.isEmpty()) {
            throw user.invalid("client-key", "is missing, though there is a client-certificate");
        }
        if (hasPassword && (tokenFile.isPresent() || !token.isEmpty())) {
            throw user.invalid("username", "is given together with a token; keep one");
        }
    }

    boolean isEmpty() {
        return certificate.isEmpty() && tokenFile.isEmpty() && token.isEmpty() && !hasPassword;
    }

    @Override
    public Credential current() throws CredentialException {
        Credential credential = new Credential(
                List.of(),
                certificate.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new ClientCertificate(
                                certificate.get().read(), key.orElseThrow().read())));
        if (hasPassword) {
            String pair = user.text("username").orElse("") + ":"
                    + user.text("password").orElse("");
            return credential.with(List.of(
                    Map.entry("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)))));
        }
        // For kubectl the file wins, and the token stands in while the file cannot be read.
        return tokenFile.isPresent() && (token.isEmpty() || Files.isReadable(tokenFile.get()))
                ? credential.withTokenFile(tokenFile.get(), user.describe("tokenFile") + ":")
                : credential.withToken(token, user.describe("token"));
    }
}
