package io.rolecall.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.json.Json;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The one way out to a cloud. The SDKs send through it too, so that its limits hold for every call. */
@FunctionalInterface
public interface Transport {

    Response send(Request request) throws CloudException;

    record Request(Route route, String method, URI uri, Map<String, String> headers, String body) {

        public static Request get(Route route, URI uri, Map<String, String> headers) {
            return new Request(route, "GET", uri, headers, "");
        }

        /** Leaves out the headers and body, which hold credentials. */
        @Override
        public String toString() {
            return method + " " + uri;
        }
    }

    /** A whole answer. Header names are in lower case. */
    @SuppressWarnings(
            "ArrayRecordComponent") // A list of machines takes megabytes, so it is neither copied nor compared.
    record Response(int status, Map<String, String> headers, byte[] bytes) {
        public @Nullable String header(String name) {
            return headers.get(name);
        }

        public String text() {
            return new String(bytes, UTF_8);
        }

        /** The body as a JSON object, which is empty if the body is anything else. */
        public JsonNode json() {
            return Json.parseObject(text()).orElseGet(Json::object);
        }
    }
}
