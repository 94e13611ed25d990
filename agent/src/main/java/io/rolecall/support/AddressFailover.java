package io.rolecall.support;

import static java.util.Objects.requireNonNull;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Moves on to a host name's next address when one fails. The JDK's HTTP client only ever connects to the first, so one
 * dead address of several would fail every retry. Safe for use by several threads.
 */
public final class AddressFailover {
    /** Each can take a whole connect timeout. Any further addresses get their turn in the next request. */
    private static final int MAX_TRIES = 3;

    /**
     * Sends one request.
     *
     * @param <T> the answer
     */
    public interface Exchange<T> {
        /**
         * If {@code target} has an address in place of the name, the request must still carry the name, in its Host
         * header and through {@link NamedTls}.
         */
        T send(URI target) throws ExecutionException, TimeoutException, InterruptedException;
    }

    /** For each host whose first address has failed, the one to use instead. */
    private final Map<String, InetAddress> chosen = new ConcurrentHashMap<>();

    /** Tries another address at once only if no connection was made, so that no request can arrive twice. */
    public <T> T send(URI uri, Exchange<T> exchange) throws ExecutionException, TimeoutException, InterruptedException {
        String host = uri.getHost();
        for (int tries = 1; ; tries++) {
            InetAddress address = chosen.get(host);
            boolean byAddress = address != null && resolve(host).contains(address);
            try {
                return exchange.send(byAddress ? withAddress(uri, requireNonNull(address)) : uri);
            } catch (ExecutionException | TimeoutException e) {
                List<InetAddress> addresses = resolve(host);
                if (addresses.size() > 1) {
                    int failed = byAddress ? addresses.indexOf(address) : 0;
                    chosen.put(host, addresses.get((failed + 1) % addresses.size()));
                }
                if (!Failures.isConnectFailure(e) || tries >= Math.min(addresses.size(), MAX_TRIES)) {
                    throw e;
                }
            }
        }
    }

    private static List<InetAddress> resolve(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static URI withAddress(URI uri, InetAddress address) {
        String literal =
                address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return URI.create(uri.getScheme() + "://" + literal + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
    }
}
