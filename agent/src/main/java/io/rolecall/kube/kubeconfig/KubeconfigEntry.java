package io.rolecall.kube.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.config.yaml.Yaml11;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.PemSource;
import io.rolecall.process.UsageException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A cluster, context or user of a kubeconfig, or a map inside one.
 *
 * @param file the file that defines it, to which its paths are relative
 * @param title what messages call it, such as {@code user "admin"}
 */
record KubeconfigEntry(JsonNode fields, Path file, String title) {

    /** As for kubectl, an empty value counts as none. */
    Optional<String> text(String field) {
        return Optional.of(Json.text(fields, field)).filter(text -> !text.isEmpty());
    }

    boolean has(String field) {
        return text(field).isPresent() || !fields.path(field).isEmpty();
    }

    boolean isTrue(String field) {
        return Yaml11.asBoolean(Text.lowerAscii(Json.text(fields, field))).orElse(false);
    }

    Optional<Path> path(String field) {
        try {
            return text(field).map(file.toAbsolutePath()::resolveSibling);
        } catch (InvalidPathException e) {
            throw invalid(field, "is not a path");
        }
    }

    /** The items of a list. A value that is no list is refused, since to skip it could widen the user's rights. */
    List<JsonNode> items(String field) {
        JsonNode list = fields.path(field);
        if (!list.isArray() && has(field)) {
            throw invalid(field, "must be a list");
        }
        return list.valueStream().toList();
    }

    KubeconfigEntry child(String field) {
        if (text(field).isPresent() || fields.path(field).isArray()) {
            throw invalid(field, "must be a map");
        }
        return new KubeconfigEntry(fields.path(field), file, field + " of " + title);
    }

    /** PEM text, which is either in the file that {@code field} names or, in base64, in {@code field-data}. */
    Optional<PemSource> pem(String field) {
        String dataField = field + "-data";
        if (has(field) && has(dataField)) {
            throw invalid(field, "is given together with " + dataField + "; keep one");
        }
        try {
            return text(dataField)
                    .map(data -> Base64.getDecoder().decode(data.replaceAll("\\s", "")))
                    .<PemSource>map(bytes -> new PemSource.Inline(describe(dataField), new String(bytes, UTF_8)))
                    .or(() -> path(field).map(path -> new PemSource.InFile(describe(field), path)));
        } catch (IllegalArgumentException e) {
            throw invalid(dataField, "is not base64");
        }
    }

    /** The value as that of an HTTP header. The error does not quote it, since it may be a secret. */
    String headerValue(String field, String value) {
        if (!Credential.fitsInHeader(value)) {
            throw invalid(field, "has a character that is not printable ASCII, which Rolecall cannot send");
        }
        return value;
    }

    String describe(String field) {
        return "kubeconfig " + file + ": " + field + " of " + title;
    }

    UsageException invalid(String field, String fault) {
        return new UsageException(describe(field) + " " + fault);
    }
}
