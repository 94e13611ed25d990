package io.rolecall.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.classfile.ClassHierarchyResolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The class path as one unsigned jar, in memory. The JVM caches no class from a signed jar, and opens each jar it has. */
final class MergedJar {
    static final String SERVICES = "META-INF/services/";
    static final String CLASS = ".class";

    /** Micronaut lists this directory, so its entry must stay. */
    static final String BEANS = "META-INF/micronaut/";

    private static final Pattern DROPPED = Pattern.compile(
            "(.*/)?module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|RSA|DSA|EC)|native-image/.*|proguard/.*)|(.*/)?codegen-resources/.*|schema/.*");
    private static final Pattern LEGAL = Pattern.compile("(?i)(META-INF/)?[^/]*(LICENSE|NOTICE)[^/]*");

    final NavigableMap<String, byte[]> entries = new TreeMap<>();

    static MergedJar of(List<Path> jars) throws IOException {
        MergedJar merged = new MergedJar();
        for (Path path : jars) {
            try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
                for (JarEntry entry : jar.versionedStream().toList()) {
                    if ((!entry.isDirectory() || entry.getName().startsWith(BEANS))
                            && !DROPPED.matcher(entry.getName()).matches()) {
                        merged.add(
                                path.getFileName().toString(),
                                entry.getName(),
                                jar.getInputStream(entry).readAllBytes());
                    }
                }
            }
        }
        return merged;
    }

    private void add(String jarName, String name, byte[] content) {
        if (LEGAL.matcher(name).matches()) {
            entries.put("META-INF/legal/" + jarName + "/" + name.replace("META-INF/", ""), content);
        } else if (name.startsWith(SERVICES) || name.endsWith(".interceptors")) {
            entries.merge(
                    name,
                    content,
                    (first, second) -> (new String(first, UTF_8) + "\n" + new String(second, UTF_8)).getBytes(UTF_8));
        } else {
            entries.putIfAbsent(name, content);
        }
    }

    /** Tells a rewriter of classes what extends what. */
    ClassHierarchyResolver hierarchy() {
        return ClassHierarchyResolver.defaultResolver()
                .orElse(ClassHierarchyResolver.ofResourceParsing(type -> Optional.ofNullable(
                                entries.get(type.descriptorString().replaceAll("^L|;$", "") + CLASS))
                        .map(ByteArrayInputStream::new)
                        .orElse(null)));
    }

    /** Uncompressed, since an image's layer is compressed as a whole, and better so. */
    void write(Path file, Predicate<String> names) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(file)))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> each : entries.entrySet()) {
                if (names.test(each.getKey())) {
                    ZipEntry entry = new ZipEntry(each.getKey());
                    entry.setTimeLocal(java.time.LocalDateTime.of(2026, 1, 1, 0, 0));
                    zip.putNextEntry(entry);
                    zip.write(each.getValue());
                }
            }
        }
    }
}
