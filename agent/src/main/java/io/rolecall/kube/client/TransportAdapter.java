package io.rolecall.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Lets fabric8's {@code KubernetesClient} send through an {@link ApiTransport}. Each request is made on the caller's thread. */
record TransportAdapter(ApiTransport transport, PageSize size) implements HttpClient {
    /** fabric8 holds an answer whole. A kubelet can make its pods as large as it likes, so a page beyond this is asked for in parts. */
    private static final int MAX_JSON_BYTES = 16 * 1024 * 1024;

    /** The one answer that is read as text is a pod's log, which comes from its kubelet. Only this much of it is read. */
    private static final int MAX_TEXT_BYTES = 256 * 1024;

    private record Answer<T>(HttpRequest request, T body) implements HttpResponse<T> {
        @Override
        public int code() {
            return 200;
        }

        @Override
        public Map<String, List<String>> headers() {
            return Map.of();
        }

        @Override
        public List<String> headers(String name) {
            return List.of();
        }

        @Override
        public Optional<HttpResponse<?>> previousResponse() {
            return Optional.empty();
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, Class<T> type) {
        String contentType = requireNonNullElse(((StandardHttpRequest) request).getContentType(), "");
        ApiRequest once = new ApiRequest(
                request.method(),
                request.uri(),
                ApiRequest.JSON,
                contentType,
                requireNonNullElse(request.bodyString(), ""),
                size.timeLimit(),
                size.timeLimit(),
                size == PageSize.LARGE);
        try {
            Object body = type == String.class
                    ? transport.send(once, in -> new String(in.readNBytes(MAX_TEXT_BYTES), UTF_8))
                    : transport.send(once, this::json);
            return CompletableFuture.completedFuture(new Answer<>(request, type.cast(body)));
        } catch (ApiException e) {
            return CompletableFuture.failedFuture(
                    new KubernetesClientException(e.reason(), e, e.status(), null, request));
        }
    }

    /** fabric8 would try to read anything else as YAML, even a proxy's page of HTML. */
    private byte[] json(InputStream in) throws IOException {
        byte[] body = in.readNBytes(MAX_JSON_BYTES);
        if (in.read() >= 0) {
            throw new ApiException(
                    ApiException.Stage.TOO_LARGE, "the apiserver's answer is larger than the limit of 16 MiB");
        }
        if (body.length == 0 || body[0] != '{') {
            throw transport.notJson();
        }
        return body;
    }

    @Override
    public HttpRequest.Builder newHttpRequestBuilder() {
        return new StandardHttpRequest.Builder();
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytes(
            HttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        throw onlyWholeAnswers();
    }

    @Override
    public WebSocket.Builder newWebSocketBuilder() {
        throw onlyWholeAnswers();
    }

    @Override
    public DerivedClientBuilder newBuilder() {
        throw onlyWholeAnswers();
    }

    private static UnsupportedOperationException onlyWholeAnswers() {
        return new UnsupportedOperationException(
                "this client makes plain requests only; Nodes are watched by NodeStream");
    }

    @Override
    public boolean isClosed() {
        return false;
    }

    @Override
    public void close() {
        // The transport belongs to the ApiServer.
    }
}
