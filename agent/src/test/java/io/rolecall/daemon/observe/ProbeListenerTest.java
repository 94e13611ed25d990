package io.rolecall.daemon.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeListenerTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final List<Socket> sockets = new ArrayList<>();
    private InetSocketAddress address;
    private Thread server;

    @BeforeEach
    void listen() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 0, LOOPBACK)) {
            address = new InetSocketAddress(LOOPBACK, free.getLocalPort());
        }
        ProbeListener listener = new ProbeListener(
                path -> new ProbeListener.Reply(ProbeListener.Reply.OK, "é " + path), () -> Instant.EPOCH);
        listener.bind(address);
        server = Thread.ofPlatform().start(() -> {
            try (listener) {
                listener.serve();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @AfterEach
    void stop() throws Exception {
        server.interrupt();
        server.join();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Socket send(String fromAddress, String text) throws IOException {
        Socket socket = new Socket(LOOPBACK, address.getPort(), InetAddress.getByName(fromAddress), 0);
        sockets.add(socket);
        socket.setSoTimeout(10_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private static String answer(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aFloodOfSlowConnectionsShutsOutNeitherALaterRequestNorAnotherPeersEarlierOne() throws IOException {
        Socket kubelet = send("127.0.0.1", "GET /healthz HTTP/1.1\r\n");
        for (int i = 0; i < 600; i++) {
            send("127.0.0.2", "GET / HTTP/1.1\r\nX");
        }

        assertThat(answer(send("127.0.0.2", "GET /metrics?a=b HTTP/1.1\r\nHost: a\r\n\r\n")))
                .startsWith("HTTP/1.1 200")
                .endsWith("Content-Length: 11\r\nConnection: close\r\n\r\né /metrics");
        kubelet.getOutputStream().write("\r\n".getBytes(UTF_8));
        assertThat(answer(kubelet)).endsWith("/healthz");
    }

    @ParameterizedTest
    @CsvSource({"HEAD / HTTP/1.0, 200, ''", "POST / HTTP/1.1, 405, use GET", "hello, 400, this is not HTTP/1"})
    void otherRequestsGetTheUsualAnswers(String line, int status, String body) throws IOException {
        assertThat(answer(send("127.0.0.1", line + "\n\n")))
                .startsWith("HTTP/1.1 " + status)
                .endsWith("\r\n\r\n" + (body.isEmpty() ? "" : body + "\n"));
    }
}
