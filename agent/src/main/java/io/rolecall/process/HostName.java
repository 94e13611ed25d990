package io.rolecall.process;

import io.rolecall.core.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** This machine's name, read without any look-up in DNS. */
public final class HostName {
    private HostName() {}

    public static Optional<String> get() {
        try {
            return Optional.of(Text.lowerAscii(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
