package io.rolecall.process;

/** Told how far a long task has got, on any thread. */
public interface Progress {
    /** For a step whose end is not known. */
    void update(String doing, int done);

    void update(String doing, int done, int total);
}
