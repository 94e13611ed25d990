package io.rolecall.lab;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** A process that the lab started, with its output in files. Whatever is still running ends with the JVM. */
public final class Child implements AutoCloseable {
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    /** How GraalVM names the error for a class or a resource that the executable's metadata lacks. */
    private static final Pattern MISSING_METADATA = Pattern.compile("Missing\\w+RegistrationError");

    private final Process process;
    private final Path out;
    private final Path err;

    public Child(ProcessBuilder builder) {
        Await.refuseInsideACondition(builder.command());
        Path directory = Scratch.directory("child");
        out = directory.resolve("out");
        err = directory.resolve("err");
        process = Unchecked.get(builder.redirectOutput(out.toFile()).redirectError(err.toFile())::start);
        RUNNING.add(process);
    }

    static void killAll() {
        RUNNING.forEach(Child::kill);
    }

    private static void kill(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        RUNNING.remove(process);
    }

    public Process process() {
        return process;
    }

    public String out() {
        return Scratch.read(out);
    }

    public String err() {
        return Scratch.read(err);
    }

    /** Waits for the process to end by itself. */
    public Shell.Result finish(Duration limit) {
        try (this) {
            if (!Unchecked.get(() -> process.waitFor(limit))) {
                throw new IllegalStateException(
                        process.info().commandLine().orElse("a process") + " is still running:\n" + out() + err());
            }
            return new Shell.Result(process.exitValue(), out(), err());
        }
    }

    /** Sends SIGTERM, as a kubelet does, and waits. */
    public Shell.Result terminate() {
        process.destroy();
        return finish(Duration.ofSeconds(60));
    }

    /** Sends SIGKILL, and waits. It fails the test if the native executable has reported that it lacks something. */
    @Override
    public void close() {
        kill(process);
        if (MISSING_METADATA.matcher(out() + err()).find()) {
            throw new AssertionError("add what is missing to reachability-metadata.json:\n" + out() + err());
        }
    }
}
