package io.rolecall.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Digests of texts. Some are stored on Nodes and in rules files, so neither method may change its results. */
public final class Digests {
    private Digests() {}

    /** Joins the parts, each with its length, so that no two lists give the same text. Null stands for an absent value. */
    public static String join(Stream<? extends @Nullable String> parts) {
        return parts.map(part -> part == null ? "-" : part.length() + ":" + part)
                .collect(joining());
    }

    /** The first 128 bits of the text's SHA-256, in hexadecimal. */
    public static String of(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
