package io.rolecall.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Rolecall's version, which the build copies from {@code pom.xml}. */
public final class Version {
    private Version() {}

    public static String current() {
        try (InputStream in = requireNonNull(Version.class.getResourceAsStream("/io/rolecall/version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
