package io.rolecall.cli;

import io.rolecall.core.Text;

/** The value of {@code -o}. */
public enum OutputFormat {
    TEXT,
    JSON;

    @Override
    public String toString() {
        return Text.lowerAscii(name());
    }
}
