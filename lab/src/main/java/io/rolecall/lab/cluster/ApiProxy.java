package io.rolecall.lab.cluster;

import io.rolecall.json.Json;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Stands between an agent and the real apiserver, where faults can be injected. It passes the agent's token on. */
public final class ApiProxy extends FakeServer {
    private final URI target;
    private final HttpClient http;
    private final AtomicInteger generation = new AtomicInteger();

    public ApiProxy(Access apiserver) {
        super(true);
        target = apiserver.server();
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(Tls.trusting(apiserver.certificate()))
                .build();
    }

    public static boolean isWrite(Call call) {
        return call.method().equals("PATCH") && call.parameter("dryRun").isEmpty();
    }

    public static boolean isWatch(Call call) {
        return !call.parameter("watch").isEmpty();
    }

    /** An error as the apiserver would word it. */
    public static Reply status(int code, String message) {
        return Reply.json(
                code,
                Json.object()
                        .put("kind", "Status")
                        .put("status", "Failure")
                        .put("code", code)
                        .put("message", message));
    }

    /** The watches that are open now stay open, and never deliver another byte. */
    public void silenceWatches() {
        generation.incrementAndGet();
    }

    @Override
    protected Reply answer(Call call) {
        int began = generation.get();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(target.toString() + call.uri()))
                .method(call.method(), HttpRequest.BodyPublishers.ofString(call.body()));
        Stream.of("authorization", "content-type", "accept", "user-agent")
                .filter(call.headers()::containsKey)
                .forEach(name -> request.header(name, call.header(name)));
        HttpResponse<InputStream> response =
                Unchecked.get(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream()));
        return exchange -> {
            try (InputStream body = response.body()) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(response.statusCode(), 0);
                exchange.getResponseBody().flush();
                byte[] buffer = new byte[8192];
                for (int count = 0; count >= 0; ) {
                    count = body.read(buffer);
                    if (isWatch(call) && began != generation.get()) {
                        Reply.hang().send(exchange);
                    }
                    exchange.getResponseBody().write(buffer, 0, Math.max(count, 0));
                    exchange.getResponseBody().flush();
                }
            }
        };
    }

    @Override
    public void close() {
        super.close();
        http.shutdownNow();
    }
}
