package io.rolecall.config.yaml;

import io.rolecall.core.Text;
import io.rolecall.net.Failures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Turns a file's bytes into text, however an editor or a shell redirection saved them. */
public final class TextFile {
    private static final int MAX_BYTES = 1024 * 1024;

    private TextFile() {}

    /** Reads one byte past the limit and no more, so that a huge or endless file costs nothing. */
    static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            String cause = switch (e) {
                case NoSuchFileException _ -> "no such file";
                case AccessDeniedException _ -> "permission denied";
                default -> Failures.describe(e);
            };
            throw new InvalidFileException(
                    List.of(Text.printable(file.toString()) + ": cannot be read: " + cause), Optional.empty());
        }
    }

    static String decode(byte[] bytes, Diagnostics diagnostics) {
        if (bytes.length > MAX_BYTES) {
            throw diagnostics.fatalStructuralError(Position.START, "the file is larger than the limit of 1 MiB");
        }
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean malformed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
        if (text.contains("\0")) {
            throw diagnostics.fatalStructuralError(
                    position(text, text.indexOf('\0')),
                    "the file has a zero byte, so it is UTF-16 with no byte order mark, or is not a text file; save it as UTF-8");
        }
        if (malformed) {
            throw diagnostics.fatal(
                    position(text, text.length()), "the file is not valid " + charset + " here; save it as UTF-8");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The encoding that the byte order mark names. With no mark, it is UTF-8. */
    public static Charset charsetOf(byte[] bytes) {
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            // Reading nothing has it look at the mark.
            int _ = reader.read(new char[0]);
            return reader.getEncoding();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Position position(String text, int index) {
        String before = text.substring(0, index);
        return new Position((int) before.chars().filter(c -> c == '\n').count() + 1, index - before.lastIndexOf('\n'));
    }
}
