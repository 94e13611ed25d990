package io.rolecall.config.yaml;

import io.rolecall.process.UsageException;
import java.util.List;
import java.util.Optional;

/** A file that cannot be used. Each line of the message is {@code file:line:column: cause}. */
public final class InvalidFileException extends UsageException {
    private final Optional<String> firstFault;

    InvalidFileException(List<String> errors, Optional<String> firstFault) {
        super(String.join("\n", errors));
        this.firstFault = firstFault;
    }

    /** For a file that holds secrets: where the first error is, such as {@code line 3}, in words that quote none of its values. */
    public Optional<String> firstFault() {
        return firstFault;
    }
}
