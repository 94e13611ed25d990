package io.rolecall.config.yaml;

/** A place in a file, counted from one. */
public record Position(int line, int column) {
    public static final Position START = new Position(1, 1);
}
