package io.rolecall.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

/** In the lab, any failure simply ends the test or the program. */
public final class Unchecked {
    private Unchecked() {}

    /** Work with no result. */
    public interface Task {
        void run() throws Exception;
    }

    public static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void run(Task task) {
        get(() -> {
            task.run();
            return true;
        });
    }
}
