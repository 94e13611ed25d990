package io.rolecall.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.rolecall.support.NamedTls;
import io.rolecall.support.Proxies;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** fabric8's HTTP client, which brings the credentials and renews them, with certificates that can be read again. */
final class Connection {
    private static final int CONNECT_SECONDS = 5;

    /** Reads the credentials and the cluster's CA as they are now. */
    interface Settings {
        Config read() throws IOException;
    }

    private final Settings settings;
    private final HttpClient http;
    private volatile SSLContext tls;

    Connection(URI server, Settings settings, Optional<Proxies.Proxy> proxy)
            throws IOException, GeneralSecurityException {
        this.settings = settings;
        Config config = settings.read();
        tls = tls(config);
        // A write must be planned again before it is sent again, so the client may not retry by itself.
        config.setRequestRetryBackoffLimit(0);
        // The apiserver names a write's field manager after this.
        config.setUserAgent("rolecall");
        HttpClient.Factory factory = new JdkHttpClientFactory() {
            @Override
            protected void additionalConfig(java.net.http.HttpClient.Builder client) {
                NamedTls.configure(client, server.getHost(), () -> tls);
            }
        };
        // Over HTTP/2, a connection that has gone silent would take every later request with it.
        HttpClient.Builder builder = factory.newBuilder().preferHttp11();
        builder.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS).tag(config.getRequestConfig());
        HttpClientUtils.createApplicableInterceptors(config, factory).forEach(builder::addOrReplaceInterceptor);
        builder.proxyType(proxy.isPresent() ? HttpClient.ProxyType.HTTP : HttpClient.ProxyType.DIRECT);
        proxy.ifPresent(via -> {
            builder.proxyAddress(via.address());
            via.authorization().ifPresent(builder::proxyAuthorization);
        });
        http = builder.build();
    }

    HttpClient http() {
        return http;
    }

    /** Reads the CA and the client's certificate again, for the connections that are made from now on. */
    void reloadCertificates() throws IOException, GeneralSecurityException {
        tls = tls(settings.read());
    }

    /** The file is read for each request, so a rotated token is used at once. */
    static void useTokenFile(Config config, Path file) {
        config.setOauthTokenProvider(() -> {
            try {
                return Files.readString(file).strip();
            } catch (IOException e) {
                throw new UncheckedIOException(new IOException("the token file " + file + " cannot be read"));
            }
        });
    }

    private static SSLContext tls(Config config) throws IOException, GeneralSecurityException {
        return SSLUtils.sslContext(SSLUtils.keyManagers(config), trust(config));
    }

    /** Trusts the cluster's CA alone, as kubectl does. fabric8 would add every public CA to it. */
    private static TrustManager[] trust(Config config) throws IOException, GeneralSecurityException {
        if (config.isTrustCerts() || (config.getCaCertData() == null && config.getCaCertFile() == null)) {
            return SSLUtils.trustManagers(config);
        }
        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        authorities.load(null, null);
        try (InputStream pem = CertUtils.getInputStreamFromDataOrFile(config.getCaCertData(), config.getCaCertFile())) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                authorities.setCertificateEntry("ca-" + authorities.size(), certificate);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);
        return trust.getTrustManagers();
    }
}
