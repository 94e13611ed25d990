package io.rolecall.kube.client;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An answer's bytes as they arrive, for one reader. It asks for more only as they are read, so it never holds a whole answer. */
public final class BodyStream extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
    /** What has come from the client's thread: some bytes, or the end. */
    private record Arrival(List<ByteBuffer> buffers, boolean isEnd) {}

    private final BlockingQueue<Arrival> arrived = new LinkedBlockingQueue<>();
    private final Deque<ByteBuffer> unread = new ArrayDeque<>();
    private long nanosLeft;
    private @Nullable AsyncBody source;
    private boolean ended;

    /** The limit is on the time spent waiting for bytes, so a reader that is slow does not use it up. */
    public BodyStream(Duration timeLimit) {
        nanosLeft = timeLimit.toNanos();
    }

    /** To be called once the answer's head has come, and before the first read. */
    public void open(AsyncBody body) {
        source = body;
        CompletableFuture<?> _ = body.done().whenComplete((_, _) -> arrived.add(new Arrival(List.of(), true)));
        body.consume();
    }

    @Override
    public void consume(List<ByteBuffer> buffers, AsyncBody body) {
        arrived.add(new Arrival(buffers, false));
    }

    @Override
    public int read() throws IOException {
        return awaitBytes() ? Byte.toUnsignedInt(unread.getFirst().get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!awaitBytes()) {
            return -1;
        }
        int count = Math.min(length, unread.getFirst().remaining());
        unread.getFirst().get(target, offset, count);
        return count;
    }

    /** False at the end of the answer. */
    private boolean awaitBytes() throws IOException {
        while (!ended && (unread.isEmpty() || !unread.getFirst().hasRemaining())) {
            if (unread.pollFirst() == null) {
                receive(requireNonNull(source));
            }
        }
        return !ended;
    }

    private void receive(AsyncBody body) throws IOException {
        long began = System.nanoTime();
        try {
            Arrival next = arrived.poll(nanosLeft, TimeUnit.NANOSECONDS);
            nanosLeft -= System.nanoTime() - began;
            if (next == null) {
                throw new IOException(new TimeoutException());
            } else if (!next.isEnd()) {
                unread.addAll(next.buffers());
                body.consume();
            } else {
                ended = true;
                body.done().get();
            }
        } catch (ExecutionException | CancellationException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    /** Drops the connection, unless the whole answer has been read. */
    @Override
    public void close() {
        if (source != null && !ended) {
            source.cancel();
        }
    }
}
