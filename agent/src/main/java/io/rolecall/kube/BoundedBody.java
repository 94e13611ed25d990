package io.rolecall.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers an answer's bytes up to a limit. With a receiver for lines, it holds only the line that is not yet whole. */
final class BoundedBody implements AsyncBody.Consumer<List<ByteBuffer>> {
    static final int MEBIBYTE = 1024 * 1024;

    /** Several times the largest object that etcd stores. */
    static final int MAX_BYTES = 8 * MEBIBYTE;

    private final int limit;

    private final @Nullable Consumer<String> lines;
    private ByteArrayOutputStream held = new ByteArrayOutputStream();

    BoundedBody(int limit, @Nullable Consumer<String> lines) {
        this.limit = limit;
        this.lines = lines;
    }

    @Override
    public synchronized void consume(List<ByteBuffer> buffers, AsyncBody stream) throws IOException {
        for (ByteBuffer buffer : buffers) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            int start = 0;
            for (int i = 0; lines != null && i < bytes.length; i++) {
                if (bytes[i] == '\n') {
                    held.write(bytes, start, i - start);
                    lines.accept(text());
                    held = new ByteArrayOutputStream();
                    start = i + 1;
                }
            }
            held.write(bytes, start, bytes.length - start);
            if (isTooLarge()) {
                throw new IOException("the answer is larger than " + limit / MEBIBYTE + " MiB");
            }
        }
        stream.consume();
    }

    synchronized boolean isTooLarge() {
        return held.size() > limit;
    }

    synchronized int size() {
        return held.size();
    }

    synchronized String text() {
        return held.toString(UTF_8);
    }
}
