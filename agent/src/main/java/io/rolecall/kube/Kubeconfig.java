package io.rolecall.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.rolecall.support.Environment;
import io.rolecall.support.Json;
import io.rolecall.support.Proxies;
import io.rolecall.support.UsageException;
import io.rolecall.yaml.InvalidFileException;
import io.rolecall.yaml.YamlFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/**
 * The current context of one or more kubeconfig files, of which the first to define a name wins.
 *
 * <p>Tokens and certificates are read here: fabric8 ignores {@code tokenFile}, and binding its model takes as long as the
 * rest of the agent's start. Any other kind of user, such as an exec plugin, is left to fabric8.
 */
final class Kubeconfig {
    private static final Set<String> PLAIN_USER = Set.of(
            "token", "tokenFile", "client-certificate", "client-certificate-data", "client-key", "client-key-data");

    /** A cluster, context or user, and the file to which its paths are relative. */
    private record Entry(JsonNode fields, Path file) {

        Optional<String> text(String field) {
            return Optional.of(Json.text(fields, field)).filter(text -> !text.isEmpty());
        }

        Optional<String> path(String field) {
            return text(field)
                    .map(path -> file.toAbsolutePath().resolveSibling(path).toString());
        }
    }

    private final Map<Path, JsonNode> files = new LinkedHashMap<>();
    private final List<String> stamps;
    private final Entry cluster;
    private final Entry user;

    Kubeconfig(List<Path> paths) {
        stamps = stamps(paths);
        paths.forEach(path -> files.put(path, parse(path)));
        String current = files.values().stream()
                .map(file -> Json.text(file, "current-context"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
        JsonNode context = find("context", current).fields();
        cluster = find("cluster", Json.text(context, "cluster"));
        user = find("user", Json.text(context, "user"));
        if (cluster.text("server").isEmpty()) {
            throw new UsageException("kubeconfig " + paths.getFirst()
                    + " has no current context that names a cluster; choose one with kubectl config use-context");
        }
    }

    /** This kubeconfig, or a new reading of its files if one of them has been rewritten. */
    Kubeconfig current() {
        List<Path> paths = List.copyOf(files.keySet());
        return stamps(paths).equals(stamps) ? this : new Kubeconfig(paths);
    }

    /** For each file, something that changes when the file does. */
    private static List<String> stamps(List<Path> paths) {
        List<String> stamps = new ArrayList<>();
        for (Path path : new LinkedHashSet<>(paths)) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                stamps.add(file.fileKey() + " " + file.size() + " "
                        + file.lastModifiedTime().to(TimeUnit.NANOSECONDS));
            } catch (IOException e) {
                stamps.add("unreadable");
            }
        }
        return stamps;
    }

    private static JsonNode parse(Path path) {
        if (!Files.isReadable(path)) {
            throw new UsageException("kubeconfig " + path + " does not exist or cannot be read");
        }
        try {
            return Files.size(path) == 0 ? Json.object() : YamlFile.load(path);
        } catch (IOException | InvalidFileException e) {
            // The parser's message may quote the file, and with it a token.
            throw new UsageException("kubeconfig " + path + " is not valid; try it with kubectl");
        }
    }

    private Entry find(String kind, String name) {
        for (Map.Entry<Path, JsonNode> file : files.entrySet()) {
            for (JsonNode named : file.getValue().path(kind + "s")) {
                if (Json.text(named, "name").equals(name)) {
                    return new Entry(named.path(kind), file.getKey());
                }
            }
        }
        return new Entry(Json.object(), Path.of(""));
    }

    URI server() {
        return Environment.parseUrl(
                "the kubeconfig's server", cluster.text("server").orElseThrow());
    }

    Optional<Proxies.Proxy> proxy() {
        return cluster.text("proxy-url").map(url -> Proxies.Proxy.parse("the kubeconfig's proxy-url", url));
    }

    Config toConfig() {
        Config config = Config.empty();
        if (!PLAIN_USER.containsAll(user.fields().propertyNames())) {
            KubeConfigUtils.merge(
                    config,
                    null,
                    files.keySet().stream()
                            .map(path -> KubeConfigUtils.parseConfig(
                                    path.toAbsolutePath().toFile()))
                            .toArray(io.fabric8.kubernetes.api.model.Config[]::new));
            return config;
        }
        config.setTrustCerts(cluster.text("insecure-skip-tls-verify").equals(Optional.of("true")));
        cluster.text("certificate-authority-data").ifPresent(config::setCaCertData);
        cluster.path("certificate-authority").ifPresent(config::setCaCertFile);
        user.text("client-certificate-data").ifPresent(config::setClientCertData);
        user.path("client-certificate").ifPresent(config::setClientCertFile);
        user.text("client-key-data").ifPresent(config::setClientKeyData);
        user.path("client-key").ifPresent(config::setClientKeyFile);
        config.setClientKeyAlgo(Config.getKeyAlgorithm(config.getClientKeyFile(), config.getClientKeyData()));
        if (user.text("tokenFile").isPresent()) {
            Connection.useTokenFile(config, Path.of(user.path("tokenFile").orElseThrow()));
        } else if (user.text("token").isPresent()) {
            // Like a token file, a rewritten kubeconfig is used at once.
            AtomicReference<Kubeconfig> latest = new AtomicReference<>(this);
            config.setOauthTokenProvider(() ->
                    latest.updateAndGet(Kubeconfig::current).user.text("token").orElse(""));
        }
        return config;
    }
}
