package io.rolecall.lab.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.rolecall.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;

/** What a fake does with a connection. */
public interface Reply {

    void send(HttpExchange exchange) throws IOException, InterruptedException;

    static Reply of(int status, String contentType, String body) {
        return exchange -> {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", contentType);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        };
    }

    static Reply gzipped(String json) {
        return exchange -> {
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = new GZIPOutputStream(exchange.getResponseBody())) {
                out.write(json.getBytes(UTF_8));
            }
        };
    }

    static Reply text(String body) {
        return of(200, "text/plain", body);
    }

    static Reply json(int status, JsonNode body) {
        return of(status, "application/json", Json.write(body));
    }

    /** An error page, as both metadata services and most proxies send. */
    static Reply html(int status) {
        return of(
                status,
                "text/html",
                "<html><head><title>" + status + "</title></head><body><h1>" + status + "</h1></body></html>");
    }

    default Reply withHeader(String name, String value) {
        return exchange -> {
            exchange.getResponseHeaders().set(name, value);
            send(exchange);
        };
    }

    /** Says nothing until the server stops. */
    static Reply hang() {
        return _ -> new CountDownLatch(1).await();
    }

    /** Closes the connection with no answer. */
    static Reply drop() {
        return _ -> {
            throw new IOException("dropped on purpose");
        };
    }

    /** Promises more than it sends. */
    static Reply truncated() {
        return exchange -> {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write('x');
            exchange.getResponseBody().flush();
            drop().send(exchange);
        };
    }

    /** Sends chunks of this size, this far apart, until the client gives up. */
    static Reply endless(int chunkBytes, Duration pause) {
        return exchange -> {
            exchange.sendResponseHeaders(200, 0);
            byte[] chunk = "x".repeat(chunkBytes).getBytes(UTF_8);
            while (!Thread.currentThread().isInterrupted()) {
                exchange.getResponseBody().write(chunk);
                exchange.getResponseBody().flush();
                Thread.sleep(pause);
            }
        };
    }
}
