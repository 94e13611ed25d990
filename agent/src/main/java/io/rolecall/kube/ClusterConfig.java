package io.rolecall.kube;

import io.fabric8.kubernetes.client.Config;
import io.rolecall.core.Text;
import io.rolecall.support.Environment;
import io.rolecall.support.Proxies;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the apiserver and the credentials for it. With none configured it guesses at no address. */
public final class ClusterConfig {
    private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/";

    private ClusterConfig() {}

    /** From the flag, else {@code KUBECONFIG}, else the pod's service account, else {@code ~/.kube/config}. */
    public static Optional<ApiServer> find(Optional<Path> flag, Environment environment) {
        if (flag.isPresent()) {
            return Optional.of(fromFiles(List.of(flag.get()), environment));
        }
        List<Path> listed = Text.pieces(environment.get("KUBECONFIG").orElse(""), File.pathSeparator).stream()
                .map(Path::of)
                .toList();
        if (!listed.isEmpty()) {
            List<Path> existing = listed.stream().filter(Files::exists).toList();
            return Optional.of(fromFiles(existing.isEmpty() ? listed : existing, environment));
        }
        return environment
                .get("KUBERNETES_SERVICE_HOST")
                .map(host -> inCluster(host, environment))
                .or(() -> environment
                        .get("HOME")
                        .map(home -> Path.of(home, ".kube", "config"))
                        .filter(Files::exists)
                        .map(file -> fromFiles(List.of(file), environment)));
    }

    /** A pod goes to its apiserver directly: {@code HTTPS_PROXY} is there for the cloud's APIs. */
    private static ApiServer inCluster(String host, Environment environment) {
        String address = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        URI server = Environment.parseUrl(
                "KUBERNETES_SERVICE_HOST",
                "https://" + address + ":"
                        + environment.get("KUBERNETES_SERVICE_PORT").orElse("443"));
        return new ApiServer(server, Optional.empty(), () -> {
            Config config = Config.empty();
            config.setCaCertFile(environment.get("KUBERNETES_CERTS_CA_FILE").orElse(SERVICE_ACCOUNT + "ca.crt"));
            Connection.useTokenFile(
                    config,
                    Path.of(environment
                            .get("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN")
                            .orElse(SERVICE_ACCOUNT + "token")));
            return config;
        });
    }

    private static ApiServer fromFiles(List<Path> files, Environment environment) {
        Kubeconfig kubeconfig = new Kubeconfig(files);
        URI server = kubeconfig.server();
        Optional<Proxies.Proxy> proxy = kubeconfig
                .proxy()
                .or(() -> Proxies.isLoopback(server) ? Optional.empty() : new Proxies(environment).select(server));
        return new ApiServer(server, proxy, () -> kubeconfig.current().toConfig());
    }
}
