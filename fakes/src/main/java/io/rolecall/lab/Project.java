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

    public static Path distribution() {
        return path("agent/target/rolecall");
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
