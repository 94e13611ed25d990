package io.rolecall.process;

/** A flag, variable or file that the user gave is wrong. The message says how, and the exit code is 2. */
public class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }
}
