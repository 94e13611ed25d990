package io.rolecall.cloud.http;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import io.rolecall.net.AddressFailover;
import io.rolecall.net.Failures;
import io.rolecall.net.NamedTls;
import io.rolecall.net.Proxies;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Sends with the JDK's client. One time limit covers a whole exchange, the body too, and no redirect is followed. */
public final class JdkTransport implements Transport, AutoCloseable {

    private static final Set<String> SET_BY_CLIENT = Set.of("host", "content-length", "connection", "expect");

    /** Half of an API call's time limit, so that a dead address is told from a slow answer. */
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);

    /**
     * What a client is built for.
     *
     * @param hostName the host that the requests are for, if they are sent to one of its addresses instead
     */
    private record Way(boolean tls, Optional<InetSocketAddress> proxy, Optional<String> hostName) {}

    private final AddressFailover failover = new AddressFailover();

    private final Environment environment;
    private final Proxies proxies;
    private final Map<Way, HttpClient> clients = new ConcurrentHashMap<>();

    public JdkTransport(Environment environment) {
        this.environment = environment;
        proxies = new Proxies(environment);
    }

    @Override
    public Response send(Request request) throws CloudException {
        Route route = request.route();

        try {
            Optional<Proxies.Proxy> proxy = mayUseProxy(request) ? proxies.select(request.uri()) : Optional.empty();
            HttpResponse<byte[]> response = failover.send(
                    request.uri(),
                    proxy.isPresent(),
                    (target, hostHeaders) -> exchange(request, target, hostHeaders, proxy));
            Map<String, String> headers = new HashMap<>();
            response.headers().map().forEach((name, values) -> headers.put(Text.lowerAscii(name), values.getFirst()));
            return new Response(
                    response.statusCode(),
                    headers,
                    unpacked(response.body(), "gzip".equals(headers.get("content-encoding")), route));
        } catch (UsageException e) {
            throw CloudException.refused(route, Failures.describe(e));
        } catch (IllegalArgumentException e) {
            // The JDK's message would quote the header, which is a credential.
            throw CloudException.malformed(route, "a credential service", "a token");
        } catch (ExecutionException | TimeoutException e) {
            CloudException.Kind kind =
                    Failures.isTimeout(e) ? CloudException.Kind.TIMED_OUT : CloudException.Kind.FAILED;
            throw new CloudException(
                    kind,
                    route,
                    "the request to " + request.uri().getAuthority() + " failed (" + Failures.describe(e)
                            + "); check that the node can reach it");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CloudException.failed(route, "the agent is stopping");
        }
    }

    /** The limit on a body's size applies to what it unpacks to as well. */
    private static byte[] unpacked(byte[] body, boolean gzipped, Route route) throws CloudException {
        if (!gzipped) {
            return body;
        }
        try (InputStream content = new GZIPInputStream(new ByteArrayInputStream(body))) {
            byte[] unpacked = content.readNBytes(Math.toIntExact(route.maxBodyBytes()));
            if (content.read() >= 0) {
                throw new IOException("it unpacks to more than " + route.maxBodyBytes() + " bytes");
            }
            return unpacked;
        } catch (IOException e) {
            throw CloudException.failed(
                    route, "a compressed answer cannot be read (" + Failures.describe(e) + "); it will be asked again");
        }
    }

    private HttpResponse<byte[]> exchange(
            Request request, URI target, Map<String, String> hostHeaders, Optional<Proxies.Proxy> proxy)
            throws ExecutionException, TimeoutException, InterruptedException {
        Way way = new Way(
                "https".equals(target.getScheme()),
                proxy.map(Proxies.Proxy::address),
                target.equals(request.uri())
                        ? Optional.empty()
                        : Optional.of(request.uri().getHost()));
        CompletableFuture<HttpResponse<byte[]>> exchange = clients.computeIfAbsent(way, this::newClient)
                .sendAsync(
                        toJdk(request, target, hostHeaders, proxy),
                        HttpResponse.BodyHandlers.limiting(
                                HttpResponse.BodyHandlers.ofByteArray(),
                                request.route().maxBodyBytes()));
        try {
            return exchange.get(request.route().timeLimit().toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            exchange.cancel(true);
        }
    }

    /** A bearer token in plain HTTP is allowed on loopback only, and a proxy would take it off the machine. */
    private static boolean mayUseProxy(Request request) {
        boolean exposed = !"https".equals(request.uri().getScheme())
                && request.headers().getOrDefault("Authorization", "").startsWith("Bearer ");
        return request.route().mayUseProxy() && !exposed;
    }

    private static HttpRequest toJdk(
            Request request, URI target, Map<String, String> hostHeaders, Optional<Proxies.Proxy> proxy) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(target);
        hostHeaders.forEach(builder::header);
        if (!request.method().equals("GET")) {
            builder.method(request.method(), HttpRequest.BodyPublishers.ofString(request.body()));
        }
        request.headers().forEach((name, value) -> {
            if (!SET_BY_CLIENT.contains(Text.lowerAscii(name))) {
                builder.header(name, value);
            }
        });
        proxy.flatMap(Proxies.Proxy::authorization).ifPresent(value -> builder.header("Proxy-Authorization", value));
        return builder.build();
    }

    private HttpClient newClient(Way way) {
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_LIMIT)
                .proxy(way.proxy().map(ProxySelector::of).orElse(HttpClient.Builder.NO_PROXY));
        try {
            if (!way.tls()) {
                // Nothing here blocks, and handing each step to another thread would cost more than the step.
                builder.executor(Runnable::run);
                // Left alone, the client would load every public CA for a connection that uses none.
                builder.sslContext(SSLContext.getInstance("TLS")).sslParameters(new SSLParameters());
            } else {
                SSLContext context = CloudTrust.context(environment);
                way.hostName()
                        .ifPresentOrElse(
                                name -> NamedTls.configure(builder, name, () -> context),
                                () -> builder.sslContext(context));
            }
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("every Java runtime has TLS", e);
        }
        return builder.build();
    }

    @Override
    public void close() {
        clients.values().forEach(HttpClient::shutdownNow);
    }
}
