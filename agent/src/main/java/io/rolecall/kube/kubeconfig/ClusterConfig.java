package io.rolecall.kube.kubeconfig;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.ClusterTrust;
import io.rolecall.kube.client.Connection;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.Endpoint;
import io.rolecall.kube.client.PemSource;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the apiserver and the credentials for it. With none configured it guesses at no address. */
public final class ClusterConfig {
    private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/";

    private ClusterConfig() {}

    /** In kubectl's order, which has {@code ~/.kube/config} before the pod's account: a CI job in a pod means that file. */
    public static Optional<ApiServer> findAsKubectl(
            Optional<Path> flag, Optional<String> context, Environment environment) {
        boolean namesFiles = flag.isPresent() || environment.get("KUBECONFIG").isPresent();
        return find(namesFiles ? flag : homeFile(environment), context, environment);
    }

    private static Optional<Path> homeFile(Environment environment) {
        return environment
                .get("HOME")
                .map(home -> Path.of(home, ".kube", "config"))
                .filter(Files::exists);
    }

    /** From the flag, else {@code KUBECONFIG}, else the pod's service account, else {@code ~/.kube/config}. A pod's account has no
     * contexts, so it is passed over if one is named. */
    public static Optional<ApiServer> find(Optional<Path> flag, Optional<String> context, Environment environment) {
        if (flag.isPresent()) {
            return Optional.of(fromFiles(List.of(flag.get()), context, environment));
        }
        List<Path> listed = Text.pieces(environment.get("KUBECONFIG").orElse(""), File.pathSeparator).stream()
                .map(Path::of)
                .toList();
        if (!listed.isEmpty()) {
            List<Path> existing = listed.stream().filter(Files::exists).toList();
            return Optional.of(fromFiles(existing.isEmpty() ? listed : existing, context, environment));
        }
        Optional<String> host = environment.get("KUBERNETES_SERVICE_HOST");
        if (host.isPresent() && context.isEmpty()) {
            return Optional.of(inCluster(host.get(), environment));
        }
        return homeFile(environment).map(file -> fromFiles(List.of(file), context, environment));
    }

    /** A pod goes to its apiserver directly: {@code HTTPS_PROXY} is there for the cloud's APIs. */
    private static ApiServer inCluster(String host, Environment environment) {
        String address = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        URI server = Urls.parse(
                "KUBERNETES_SERVICE_HOST",
                "https://" + address + ":"
                        + environment.get("KUBERNETES_SERVICE_PORT").orElse("443"));
        Path authorities = Path.of(environment.get("KUBERNETES_CERTS_CA_FILE").orElse(SERVICE_ACCOUNT + "ca.crt"));
        Path token =
                Path.of(environment.get("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN").orElse(SERVICE_ACCOUNT + "token"));
        return new ApiServer(
                new Endpoint(server, Optional.empty(), Optional.empty(), false, () -> namespaceOf(token)),
                new ServiceAccount(
                        new ClusterTrust(Optional.of(new PemSource.InFile("the cluster's CA", authorities)), false),
                        () -> Credential.NONE.withTokenFile(token, "the token file")));
    }

    private record ServiceAccount(ClusterTrust trust, Credential.Source credentials) implements Connection.Settings {}

    /** A service account's token is a JWT that names its own namespace. */
    private static Optional<String> namespaceOf(Path token) {
        try {
            return Optional.of(Json.text(
                            Credential.claimsOf(Files.readString(token)).path("kubernetes.io"), "namespace"))
                    .filter(name -> !name.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static ApiServer fromFiles(List<Path> files, Optional<String> context, Environment environment) {
        Kubeconfig kubeconfig = new Kubeconfig(files, context);
        return new ApiServer(kubeconfig.endpoint(environment), new KubeconfigSettings(kubeconfig, environment));
    }
}
