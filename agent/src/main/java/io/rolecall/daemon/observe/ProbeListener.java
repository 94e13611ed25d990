package io.rolecall.daemon.observe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers one HTTP request on each connection, all on one thread.
 *
 * <p>The port is open to the node's network, and the kubelet restarts a pod whose probe fails. The JDK's server gives each slow
 * client a thread, and turns new ones away when it is full. Here a slow client costs one small buffer, and a new connection is always
 * taken: room is made by closing the oldest of the peer that has the most.
 */
final class ProbeListener implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ProbeListener.class);

    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_REQUEST_BYTES = 8192;
    private static final int BACKLOG = 1024;
    private static final Duration LONGEST_EXCHANGE = Duration.ofSeconds(10);
    private static final Pattern END_OF_HEADERS = Pattern.compile("\n\r?\n");
    private static final Pattern REQUEST_LINE = Pattern.compile("([A-Z]+) ([^ ?]+)\\S* HTTP/1\\.[01]\r?\n");

    /** An answer in plain text. The status is its code and its phrase. */
    record Reply(String status, String text) {
        static final String OK = "200 OK";
    }

    private static final class Connection {
        final SocketChannel channel;
        final InetAddress peer;
        final Instant deadline;
        final StringBuilder request = new StringBuilder();

        @Nullable
        ByteBuffer reply;

        Connection(SocketChannel channel, Instant deadline) {
            this.channel = channel;
            this.deadline = deadline;
            peer = channel.socket().getInetAddress();
        }
    }

    private final Function<String, Reply> routes;
    private final InstantSource clock;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open();
    private final ByteBuffer buffer = ByteBuffer.allocate(MAX_REQUEST_BYTES);

    /** The oldest comes first. */
    private final SequencedSet<Connection> connections = new LinkedHashSet<>();

    /** {@code routes} answers a GET of a path, and must not block. */
    ProbeListener(Function<String, Reply> routes, InstantSource clock) throws IOException {
        this.routes = routes;
        this.clock = clock;
    }

    void bind(InetSocketAddress address) throws IOException {
        server.bind(address, BACKLOG).configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Returns when the thread is interrupted. */
    void serve() throws IOException {
        while (!Thread.currentThread().isInterrupted()) {
            selector.select(connections.isEmpty() ? 0 : LONGEST_EXCHANGE.toMillis() / 10);
            for (SelectionKey key : selector.selectedKeys()) {
                if (key.attachment() instanceof Connection connection) {
                    proceed(connection, key);
                } else {
                    accept();
                }
            }
            selector.selectedKeys().clear();
            while (!connections.isEmpty() && connections.getFirst().deadline.isBefore(clock.instant())) {
                drop(connections.getFirst());
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (selector;
                server) {
            while (!connections.isEmpty()) {
                drop(connections.getFirst());
            }
        }
    }

    /** It takes one connection in each round, so that a request that has arrived is answered before its connection can grow old. */
    private void accept() throws IOException {
        SocketChannel channel = server.accept();
        if (channel == null) {
            return;
        }
        if (connections.size() >= MAX_CONNECTIONS) {
            Map<InetAddress, Long> byPeer = connections.stream().collect(groupingBy(each -> each.peer, counting()));
            drop(Collections.max(connections, Comparator.comparing(each -> byPeer.getOrDefault(each.peer, 0L))));
        }
        Connection connection = new Connection(channel, clock.instant().plus(LONGEST_EXCHANGE));
        connections.add(connection);
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
    }

    private void proceed(Connection connection, SelectionKey key) throws IOException {
        boolean isDone;
        try {
            isDone = !key.isValid() || exchange(connection, key);
        } catch (IOException clientHasGone) {
            isDone = true;
        } catch (RuntimeException e) {
            LOG.error("cannot answer a probe or a scrape, which is a bug", e);
            isDone = true;
        }
        if (isDone) {
            drop(connection);
        }
    }

    /** Reads or writes as much as can be without waiting, and tells whether the connection is done with. */
    private boolean exchange(Connection connection, SelectionKey key) throws IOException {
        if (connection.reply == null) {
            if (connection.channel.read(buffer.clear().limit(MAX_REQUEST_BYTES - connection.request.length())) < 0) {
                return true;
            }
            connection.request.append(ISO_8859_1.decode(buffer.flip()));
            if (!END_OF_HEADERS.matcher(connection.request).find()) {
                return connection.request.length() >= MAX_REQUEST_BYTES;
            }
            connection.reply = answer(connection.request);
            key.interestOps(SelectionKey.OP_WRITE);
        }
        connection.channel.write(connection.reply);
        return !connection.reply.hasRemaining();
    }

    private ByteBuffer answer(CharSequence request) {
        Matcher line = REQUEST_LINE.matcher(request);
        String method = line.lookingAt() ? line.group(1) : "";
        Reply reply = switch (method) {
            case "GET", "HEAD" -> routes.apply(line.group(2));
            case "" -> new Reply("400 Bad Request", "this is not HTTP/1\n");
            default -> new Reply("405 Method Not Allowed", "use GET\n");
        };
        String head = "HTTP/1.1 " + reply.status() + "\r\n"
                + "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                + "Content-Length: " + reply.text().getBytes(UTF_8).length + "\r\n"
                + "Connection: close\r\n\r\n";
        return UTF_8.encode(method.equals("HEAD") ? head : head + reply.text());
    }

    private void drop(Connection connection) throws IOException {
        connections.remove(connection);
        connection.channel.close();
    }
}
