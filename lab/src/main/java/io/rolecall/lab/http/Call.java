package io.rolecall.lab.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Text;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A request that a fake received. Header names are in lower case. */
public record Call(String method, URI uri, Map<String, String> headers, String body, Instant at) {

    public String path() {
        return uri.getPath();
    }

    public String header(String name) {
        return headers.getOrDefault(name, "");
    }

    /** A parameter of the query or of a form; empty if there is none. */
    public String parameter(String name) {
        String form = header("content-type").contains("x-www-form-urlencoded") ? body : "";
        for (String pair : Text.pieces(requireNonNullElse(uri.getRawQuery(), "") + "&" + form, "&")) {
            if (pair.startsWith(name + "=")) {
                return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
            }
        }
        return "";
    }

    /** The values of the numbered parameters whose names start with the prefix, in the order in which they were sent. */
    public List<String> parameters(String prefix) {
        return Text.pieces(body, "&").stream()
                .filter(pair -> pair.startsWith(prefix))
                .map(pair -> URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8))
                .toList();
    }
}
