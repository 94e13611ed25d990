package io.rolecall.kube.client;

import java.net.URI;
import java.time.Duration;

/**
 * One HTTP request to the apiserver.
 *
 * @param content empty for a request that has no body
 * @param headLimit the longest wait for the answer to begin
 * @param bodyLimit the longest wait, in all, for the answer's body
 * @param compressed whether to ask for gzip, which pays only for a large answer
 */
public record ApiRequest(
        String method,
        URI uri,
        String accept,
        String contentType,
        String content,
        Duration headLimit,
        Duration bodyLimit,
        boolean compressed) {
    public static final String JSON = "application/json";
    public static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    public static ApiRequest list(URI uri, String accept, PageSize size) {
        return new ApiRequest("GET", uri, accept, "", "", size.timeLimit(), size.timeLimit(), size == PageSize.LARGE);
    }

    public static ApiRequest watch(URI uri, Duration life) {
        return new ApiRequest("GET", uri, JSON, "", "", TIME_LIMIT, life, false);
    }

    public static ApiRequest post(URI uri, String json) {
        return new ApiRequest("POST", uri, JSON, JSON, json, TIME_LIMIT, TIME_LIMIT, false);
    }

    public static ApiRequest patch(URI uri, String accept, String contentType, String content) {
        return new ApiRequest("PATCH", uri, accept, contentType, content, TIME_LIMIT, TIME_LIMIT, false);
    }
}
