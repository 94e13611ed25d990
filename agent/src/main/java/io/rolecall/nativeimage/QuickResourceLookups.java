package io.rolecall.nativeimage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeResourceAccess;

/**
 * Runs while the native executable is built, and halves an agent's start. A library's lookup of a resource asks every module of the
 * JDK. With exact metadata, GraalVM then searches all its patterns once for each module, unless it has been told that the module lacks
 * that resource. This tells it so, for each resource that our metadata names in full.
 */
public final class QuickResourceLookups implements Feature {
    private static final String METADATA =
            "/META-INF/native-image/io.rolecall/rolecall-agent/reachability-metadata.json";

    /** No JSON parser is used, since its classes would then count as initialised during the build. */
    private static final Pattern FULL_NAME = Pattern.compile("\"glob\": \"([^\"*]+)\"");

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        try (InputStream in = requireNonNull(QuickResourceLookups.class.getResourceAsStream(METADATA))) {
            List<String> resources = FULL_NAME
                    .matcher(new String(in.readAllBytes(), UTF_8))
                    .results()
                    .map(match -> match.group(1))
                    .toList();
            for (Module module : ModuleLayer.boot().modules()) {
                resources.forEach(name -> RuntimeResourceAccess.addResource(module, name));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
