package io.rolecall.cloud.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Lets the AWS SDK send through a {@link Transport}. */
record SdkBridge(Transport transport, Route route) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                return send(request);
            }

            @Override
            public void abort() {
                // The transport's own time limit ends every call.
            }
        };
    }

    private HttpExecuteResponse send(HttpExecuteRequest execution) throws IOException {
        SdkHttpRequest request = execution.httpRequest();
        Map<String, String> headers = new HashMap<>();
        request.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        String body;
        try (InputStream content = execution
                .contentStreamProvider()
                .map(ContentStreamProvider::newStream)
                .orElseGet(InputStream::nullInputStream)) {
            body = new String(content.readAllBytes(), UTF_8);
        }
        Transport.Response response =
                transport.send(new Transport.Request(route, request.method().name(), request.getUri(), headers, body));
        byte[] reply = route == Route.METADATA
                ? response.bytes()
                : XmlReply.forTheSdk(response.bytes()).getBytes(UTF_8);
        SdkHttpResponse.Builder head = SdkHttpResponse.builder().statusCode(response.status());
        response.headers().forEach(head::putHeader);
        return HttpExecuteResponse.builder()
                .response(head.build())
                .responseBody(AbortableInputStream.create(new ByteArrayInputStream(reply)))
                .build();
    }

    @Override
    public void close() {
        // The transport belongs to whoever made it.
    }
}
