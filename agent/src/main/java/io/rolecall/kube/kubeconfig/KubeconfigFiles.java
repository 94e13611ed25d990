package io.rolecall.kube.kubeconfig;

import io.rolecall.config.yaml.InvalidFileException;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** One or more kubeconfig files, merged as kubectl merges them: the first to define a name wins. */
final class KubeconfigFiles {

    private final Map<Path, JsonNode> files = new LinkedHashMap<>();
    private final List<String> stamps;

    KubeconfigFiles(List<Path> paths) {
        stamps = stamps(paths);
        paths.forEach(path -> files.put(path, parse(path)));
    }

    List<Path> paths() {
        return List.copyOf(files.keySet());
    }

    boolean haveBeenRewritten() {
        return !stamps(paths()).equals(stamps);
    }

    Optional<String> currentContext() {
        return files.values().stream()
                .map(file -> Json.text(file, "current-context"))
                .filter(name -> !name.isEmpty())
                .findFirst();
    }

    /** {@code kind} is {@code cluster}, {@code context} or {@code user}. */
    Optional<KubeconfigEntry> find(String kind, String name) {
        for (Map.Entry<Path, JsonNode> file : files.entrySet()) {
            for (JsonNode named : file.getValue().path(kind + "s")) {
                if (Json.text(named, "name").equals(name)) {
                    return Optional.of(
                            new KubeconfigEntry(named.path(kind), file.getKey(), kind + " " + Text.quote(name)));
                }
            }
        }
        return Optional.empty();
    }

    List<String> contextNames() {
        return files.values().stream()
                .flatMap(file -> file.path("contexts").valueStream())
                .map(context -> Json.text(context, "name"))
                .toList();
    }

    /** For each file, something that changes when the file does. */
    private static List<String> stamps(List<Path> paths) {
        List<String> stamps = new ArrayList<>();
        for (Path path : new LinkedHashSet<>(paths)) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                // A pipe, as from the shell's <(...), can be read only once.
                stamps.add(
                        file.isOther()
                                ? "pipe"
                                : file.fileKey() + " " + file.size() + " "
                                        + file.lastModifiedTime().to(TimeUnit.NANOSECONDS));
            } catch (IOException e) {
                stamps.add("unreadable");
            }
        }
        return stamps;
    }

    private static JsonNode parse(Path path) {
        if (!Files.isReadable(path) || Files.isDirectory(path)) {
            throw new UsageException("kubeconfig " + path + " does not exist or cannot be read");
        }
        try {
            return YamlFile.loadOrEmpty(path);
        } catch (InvalidFileException e) {
            // The whole message may quote the file, and with it a token.
            String place = e.firstFault().map(fault -> " at " + fault).orElse("");
            throw new UsageException("kubeconfig " + path + " is not valid" + place
                    + "; if kubectl accepts it, use the output of kubectl config view --minify --flatten");
        }
    }
}
