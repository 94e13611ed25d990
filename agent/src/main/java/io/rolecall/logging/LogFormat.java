package io.rolecall.logging;

import io.rolecall.core.Text;

/** The value of {@code --log-format}. */
public enum LogFormat {
    TEXT,
    JSON;

    @Override
    public String toString() {
        return Text.lowerAscii(name());
    }
}
