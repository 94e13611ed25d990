package io.rolecall.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What identifies the sender of a request. Its text form leaves out the secrets. */
public record Credential(List<Map.Entry<String, String>> headers, Optional<ClientCertificate> certificate) {
    public static final Credential NONE = new Credential(List.of(), Optional.empty());

    /** Gives the credential for each request. If it throws, the request is not sent. Safe for use by several threads. */
    public interface Source {
        Credential current() throws CredentialException;

        /** Told that the apiserver has answered 401, so that anything cached is fetched afresh. */
        default void rejected() {}

        default Source withHeaders(List<Map.Entry<String, String>> more) {
            Source own = this;
            return new Source() {
                @Override
                public Credential current() throws CredentialException {
                    return own.current().with(more);
                }

                @Override
                public void rejected() {
                    own.rejected();
                }
            };
        }
    }

    /** {@code origin} is what an error calls the token. An empty token adds nothing. */
    public Credential withToken(String token, String origin) throws CredentialException {
        if (!fitsInHeader(token)) {
            throw new CredentialException(origin + " has a character that no token can have");
        }
        return token.isEmpty() ? this : with(List.of(Map.entry("Authorization", "Bearer " + token)));
    }

    /** The file is read for each request, so a rotated token is used at once. */
    public Credential withTokenFile(Path file, String origin) throws CredentialException {
        try {
            String token = Files.readString(file).strip();
            if (token.isEmpty()) {
                throw new CredentialException(origin + " " + file + " is empty");
            }
            return withToken(token, origin + " " + file);
        } catch (CredentialException e) {
            throw e;
        } catch (IOException e) {
            throw new CredentialException(origin + " " + file + " cannot be read");
        }
    }

    public Credential with(List<Map.Entry<String, String>> more) {
        return new Credential(Stream.concat(headers.stream(), more.stream()).toList(), certificate);
    }

    /** What a JWT says, unchecked. It is empty for any other text. */
    public static JsonNode claimsOf(String token) {
        List<String> parts = Text.pieces(token, ".");
        try {
            return parts.size() < 2
                    ? Json.object()
                    : Json.parseObject(new String(Base64.getUrlDecoder().decode(parts.get(1)), UTF_8))
                            .orElseGet(Json::object);
        } catch (IllegalArgumentException e) {
            return Json.object();
        }
    }

    public static boolean fitsInHeader(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    @Override
    public String toString() {
        return "a credential";
    }
}
