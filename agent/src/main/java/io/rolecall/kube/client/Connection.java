package io.rolecall.kube.client;

import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.rolecall.net.NamedTls;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;

/** fabric8's HTTP client for one client certificate, or for none, with authorities that can be read again. */
public final class Connection {
    private static final int CONNECT_SECONDS = 5;

    /** The cluster's authorities and the source of credentials, as they are now. */
    public interface Settings {
        ClusterTrust trust();

        Credential.Source credentials();
    }

    private final Optional<ClientCertificate> certificate;
    private final HttpClient http;
    private volatile SSLContext tls;

    public Connection(Endpoint endpoint, ClusterTrust trust, Optional<ClientCertificate> certificate)
            throws IOException, GeneralSecurityException {
        this.certificate = certificate;
        tls = tls(trust, certificate);
        HttpClient.Factory factory = new JdkHttpClientFactory() {
            @Override
            protected void additionalConfig(java.net.http.HttpClient.Builder client) {
                NamedTls.configure(
                        client, endpoint.serverName().orElse(endpoint.address().getHost()), () -> tls);
                // Handing each step to another thread would cost more than the step. The only one that blocks is the
                // lookup of a
                // host's name, which runs on the caller's thread, within the resolver's own time limit.
                client.executor(Runnable::run);
            }
        };
        // Over HTTP/2, a connection that has gone silent would take every later request with it.
        HttpClient.Builder builder = factory.newBuilder().preferHttp11();
        // A write must be planned again before it is sent again, so the client may not retry by itself.
        builder.tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build());
        builder.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS);
        builder.proxyType(endpoint.proxy().isPresent() ? HttpClient.ProxyType.HTTP : HttpClient.ProxyType.DIRECT);
        endpoint.proxy().ifPresent(via -> {
            builder.proxyAddress(via.address());
            via.authorization().ifPresent(builder::proxyAuthorization);
        });
        http = builder.build();
    }

    public HttpClient http() {
        return http;
    }

    public boolean presents(Optional<ClientCertificate> wanted) {
        return certificate.equals(wanted);
    }

    /** Reads the authorities again, for the connections that are made from now on. */
    public void reload(ClusterTrust trust) throws IOException, GeneralSecurityException {
        tls = tls(trust, certificate);
    }

    private static SSLContext tls(ClusterTrust trust, Optional<ClientCertificate> certificate)
            throws IOException, GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                certificate.isPresent() ? certificate.get().keyManagers() : new KeyManager[0], trust.managers(), null);
        return context;
    }
}
