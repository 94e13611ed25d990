package io.rolecall.lab.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.rolecall.core.Text;
import io.rolecall.lab.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** An HTTP server on loopback. A subclass gives the right answers, and a test injects the wrong ones. */
public abstract class FakeServer implements AutoCloseable {
    public static final int ALWAYS = Integer.MAX_VALUE;

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", "2000");
    }

    /** Stands in for the right answer, which it may still ask for. */
    public interface Fault {
        Reply answer(Supplier<Reply> right);
    }

    private record Injection(Predicate<Call> when, AtomicInteger left, Fault fault) {}

    private final HttpServer server;
    private final ExecutorService threads =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    private final List<Injection> injections = new CopyOnWriteArrayList<>();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();

    protected FakeServer(boolean tls) {
        this(tls ? Optional.of(Tls.server()) : Optional.empty());
    }

    @SuppressWarnings("this-escape") // No request can arrive before the constructor's caller has learnt the port.
    protected FakeServer(Optional<SSLContext> tls) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        server = Unchecked.get(() -> {
            if (tls.isEmpty()) {
                return HttpServer.create(address, 1024);
            }
            HttpsServer secure = HttpsServer.create(address, 1024);
            secure.setHttpsConfigurator(new HttpsConfigurator(tls.get()));
            return secure;
        });
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    protected abstract Reply answer(Call call);

    public final URI uri() {
        return URI.create((server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort());
    }

    /** The next {@code times} requests that match get the fault. Faults apply in the order given. */
    public final void inject(Predicate<Call> when, int times, Fault fault) {
        injections.add(new Injection(when, new AtomicInteger(times), fault));
    }

    public final void fail(Predicate<Call> when, int times, Reply reply) {
        inject(when, times, _ -> reply);
    }

    public final void heal() {
        injections.clear();
    }

    public final List<Call> calls(Predicate<Call> filter) {
        return calls.stream().filter(filter).toList();
    }

    public final List<Call> calls() {
        return List.copyOf(calls);
    }

    private void handle(HttpExchange exchange) throws IOException {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders().forEach((name, values) -> headers.put(Text.lowerAscii(name), values.getFirst()));
        Call call = new Call(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                headers,
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                Instant.now());
        calls.add(call);
        try {
            reply(call).send(exchange);
            exchange.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Reply reply(Call call) {
        for (Injection injection : injections) {
            if (injection.when().test(call) && injection.left().getAndDecrement() > 0) {
                return injection.fault().answer(() -> answer(call));
            }
        }
        return answer(call);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
