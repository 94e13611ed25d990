package io.rolecall.lab;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Places in the checkout, and the programs that {@code scripts/lib/tool} provides. */
public final class Project {
    private static final Map<String, String> TOOLS = new ConcurrentHashMap<>();

    private Project() {}

    public static Path path(String relative) {
        return Path.of(System.getProperty("rolecall.root", ""))
                .toAbsolutePath()
                .resolve(relative)
                .normalize();
    }

    /** Whether the lab runs the native executable, and not the build for a JVM. */
    public static boolean isNative() {
        return Boolean.getBoolean("rolecall.native");
    }

    /** The directory that has {@code bin/rolecall}. */
    public static Path distribution() {
        return path(isNative() ? "agent/target/native" : "agent/target/rolecall");
    }

    public static String tool(String name) {
        return TOOLS.computeIfAbsent(
                name,
                _ -> Shell.output(path("scripts/lib/tool").toString(), name).strip());
    }

    /** A program of the JDK that runs the lab. */
    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
