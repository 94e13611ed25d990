package io.rolecall.net;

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
         * Sends the request.
         *
         * @param target where to connect. If it has an address in place of the name, the certificate must still be
         *     checked against the name, through {@link NamedTls}.
         * @param headers what the request needs in order to name its host there
         */
        T send(URI target, Map<String, String> headers)
                throws ExecutionException, TimeoutException, InterruptedException;
    }

    /** For each host whose first address has failed, the one to use instead. */
    private final Map<String, InetAddress> chosen = new ConcurrentHashMap<>();

    private boolean neverByName;

    /** One that dials an address even for the first try, so that the client does not learn the host's name. */
    public static AddressFailover alwaysByAddress() {
        AddressFailover failover = new AddressFailover();
        failover.neverByName = true;
        return failover;
    }

    /**
     * Tries another address at once only if no connection was made, so that no request can arrive twice. A proxy chooses
     * the address itself, so a request that goes through one is sent as it is.
     */
    public <T> T send(URI uri, boolean viaProxy, Exchange<T> exchange)
            throws ExecutionException, TimeoutException, InterruptedException {
        if (viaProxy) {
            return exchange.send(uri, Map.of());
        }
        String host = uri.getHost();
        for (int tries = 1; ; tries++) {
            InetAddress address = chosen.get(host);
            boolean byAddress = address != null && resolve(host).contains(address);
            if (!byAddress && neverByName) {
                address = resolve(host).stream().findFirst().orElse(null);
                byAddress = address != null;
            }
            try {
                return byAddress
                        ? exchange.send(
                                withAddress(uri, requireNonNull(address)), Map.of("Host", uri.getRawAuthority()))
                        : exchange.send(uri, Map.of());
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
