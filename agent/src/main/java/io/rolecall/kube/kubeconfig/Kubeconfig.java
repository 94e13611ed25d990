package io.rolecall.kube.kubeconfig;

import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.node.Syntax;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ClusterTrust;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.Endpoint;
import io.rolecall.kube.client.PemSource;
import io.rolecall.net.NamedTls;
import io.rolecall.net.Proxies;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One context of a kubeconfig. Each field means what it does to kubectl, or is refused by name.
 *
 * <p>fabric8's own reader ignores {@code tokenFile} and impersonation. A command would then act with other rights than kubectl does.
 */
public final class Kubeconfig {
    private final KubeconfigFiles files;
    private final String contextName;
    private final KubeconfigEntry context;
    private final KubeconfigEntry cluster;
    private final KubeconfigEntry user;

    /** With no context named, it is the files' current one. */
    public Kubeconfig(List<Path> paths, Optional<String> named) {
        files = new KubeconfigFiles(paths);
        String first = "kubeconfig " + paths.getFirst();
        contextName = named.or(files::currentContext)
                .orElseThrow(
                        () -> new UsageException(
                                first
                                        + " has no current context that names a cluster; give --context, or set current-context with kubectl config use-context"));
        context = files.find("context", contextName)
                .orElseThrow(() -> new UsageException(first + " has no context " + Text.quote(contextName) + ", which "
                        + (named.isPresent() ? "--context" : "current-context") + " names; "
                        + (files.contextNames().isEmpty()
                                ? "it has none at all"
                                : Spelling.suggest(contextName, files.contextNames()))));
        cluster = referent("cluster");
        user = context.has("user")
                        && (usesTls() || files.find("user", name("user")).isPresent())
                ? referent("user")
                : new KubeconfigEntry(Json.object(), context.file(), "no user");
    }

    private String name(String kind) {
        return context.text(kind).orElse("");
    }

    private KubeconfigEntry referent(String kind) {
        return files.find(kind, name(kind))
                .orElseThrow(() -> context.invalid(kind, "is " + Text.quote(name(kind)) + ", which no file defines"));
    }

    /**
     * This kubeconfig, or a new reading of its files if one of them has been rewritten. The context stays the same, so that
     * {@code kubectl config use-context} cannot send another cluster's credentials here.
     */
    Kubeconfig current() {
        return files.haveBeenRewritten() ? new Kubeconfig(files.paths(), Optional.of(contextName)) : this;
    }

    KubeconfigEntry user() {
        return user;
    }

    URI server() {
        String server = cluster.text("server").orElseThrow(() -> cluster.invalid("server", "is missing"));
        if (server.matches("[^/]*(//)?[^/]*@.*|.*[?#].*")) {
            throw cluster.invalid("server", "has a user name or a query, which Rolecall does not support; remove it");
        }
        return Urls.parse(cluster.describe("server"), server);
    }

    /** kubectl sends no credentials in clear text. */
    private boolean usesTls() {
        return cluster.text("server")
                .filter(server -> server.startsWith("https://"))
                .isPresent();
    }

    public Endpoint endpoint(Environment environment) {
        URI server = server();
        Optional<Proxies.Proxy> proxy = cluster.text("proxy-url")
                .map(url -> Proxies.Proxy.parse(cluster.describe("proxy-url"), url))
                .or(() -> Proxies.isLoopback(server) ? Optional.empty() : new Proxies(environment).select(server));
        Optional<String> serverName = cluster.text("tls-server-name").filter(name -> !name.equals(server.getHost()));
        if (serverName.isPresent() && proxy.isPresent() && !NamedTls.isAddress(server.getHost())) {
            throw cluster.invalid(
                    "tls-server-name",
                    "works through a proxy only if server is an IP address; give the address, or use no proxy");
        }
        if (serverName
                .filter(name -> !NamedTls.isAddress(name) && !Syntax.isSubdomain(Text.lowerAscii(name)))
                .isPresent()) {
            throw cluster.invalid("tls-server-name", "is not a host name");
        }
        return new Endpoint(
                server, proxy, serverName, !cluster.isTrue("disable-compression"), () -> context.text("namespace"));
    }

    public ClusterTrust trust() {
        Optional<PemSource> authorities = cluster.pem("certificate-authority");
        boolean insecure = cluster.isTrue("insecure-skip-tls-verify");
        if (insecure && authorities.isPresent()) {
            throw cluster.invalid(
                    "insecure-skip-tls-verify", "is given together with a certificate-authority; keep one");
        }
        return new ClusterTrust(authorities, insecure);
    }

    public Credential.Source credentials(Environment environment) {
        List<Map.Entry<String, String>> impersonation = Impersonation.headers(user);
        Credential.Source own = usesTls() ? ownCredentials(environment) : () -> Credential.NONE;
        return own.withHeaders(impersonation);
    }

    private Credential.Source ownCredentials(Environment environment) {
        StaticCredentials given = new StaticCredentials(user);
        if (user.has("auth-provider")) {
            return new OidcTokens(user, given);
        }
        // kubectl does not run the plugin if the user has any other credential.
        return user.has("exec") && given.isEmpty() ? new ExecPlugin(user.child("exec"), cluster, environment) : given;
    }
}
