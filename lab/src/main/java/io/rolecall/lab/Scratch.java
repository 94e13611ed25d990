package io.rolecall.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Temporary files, under one directory that goes when the JVM does. */
public final class Scratch {
    private static final Path ROOT = Unchecked.get(() -> Files.createTempDirectory("rolecall-lab"));

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Child.killAll();
            delete(ROOT);
        }));
    }

    private Scratch() {}

    public static Path directory(String name) {
        return Unchecked.get(() -> Files.createTempDirectory(ROOT, name));
    }

    public static Path file(String name, String content) {
        return write(directory("file").resolve(name), content);
    }

    public static Path write(Path file, String content) {
        return Unchecked.get(() -> Files.writeString(file, content));
    }

    public static String read(Path file) {
        return new String(Unchecked.get(() -> Files.readAllBytes(file)), UTF_8);
    }

    public static void delete(Path tree) {
        if (Files.exists(tree)) {
            Unchecked.run(() -> {
                try (Stream<Path> paths = Files.walk(tree)) {
                    paths.sorted(Comparator.reverseOrder())
                            .forEach(path -> path.toFile().delete());
                }
            });
        }
    }
}
