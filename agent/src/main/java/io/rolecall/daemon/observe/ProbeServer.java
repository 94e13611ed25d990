package io.rolecall.daemon.observe;

import io.rolecall.core.Text;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.net.Failures;
import io.rolecall.time.Clocks;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. A port that is taken does not stop the agent. Anyone who
 * can reach the node can ask, so no answer quotes a tag. */
@Singleton
public final class ProbeServer {
    private static final Logger LOG = LoggerFactory.getLogger(ProbeServer.class);
    private static final Duration BETWEEN_BINDS = Duration.ofSeconds(2);

    private final Optional<InetSocketAddress> listen;
    private final Health health;
    private final Metrics metrics;
    private final InstantSource clock;

    private volatile @Nullable Thread thread;

    ProbeServer(DaemonOptions options, Health health, Metrics metrics, Clocks clocks) {
        clock = clocks.steady();
        listen = options.listen();
        this.health = health;
        this.metrics = metrics;
    }

    /** Does nothing if the options give no address. */
    public void start() {
        listen.ifPresent(
                address -> thread = Thread.ofPlatform().name("probes").daemon().start(() -> serve(address)));
    }

    @PreDestroy
    void stop() {
        Optional.ofNullable(thread).ifPresent(Thread::interrupt);
    }

    private void serve(InetSocketAddress address) {
        for (boolean first = true; !Thread.currentThread().isInterrupted(); first = false) {
            try (ProbeListener listener = new ProbeListener(this::answer, clock)) {
                listener.bind(address);
                listener.serve();
            } catch (IOException e) {
                if (first && !Thread.currentThread().isInterrupted()) {
                    LOG.warn(
                            "cannot listen on port {} ({}); labelling goes on, but the probes fail until the port is free or --listen (the chart's port) names another",
                            address.getPort(),
                            Failures.describe(e));
                }
                LockSupport.parkNanos(BETWEEN_BINDS.toNanos());
            }
        }
    }

    private ProbeListener.Reply answer(String path) {
        return switch (path) {
            case "/healthz" -> verdict(health.stuck());
            case "/readyz" -> verdict(health.unready());
            case "/metrics" -> new ProbeListener.Reply(ProbeListener.Reply.OK, metrics.scrape());
            default -> new ProbeListener.Reply("404 Not Found", "try /healthz, /readyz or /metrics\n");
        };
    }

    private static ProbeListener.Reply verdict(Optional<String> trouble) {
        return new ProbeListener.Reply(
                trouble.isEmpty() ? ProbeListener.Reply.OK : "503 Service Unavailable",
                Text.printable(trouble.orElse("ok")) + "\n");
    }
}
