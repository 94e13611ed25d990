package io.rolecall.net;

import java.net.http.HttpClient;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** TLS that asks for one server's name and checks the certificate against it, whichever address is dialled. */
public final class NamedTls extends SSLContextSpi {
    /**
     * It is offered first. The executable is built for any CPU, so it does not use the instructions that most have for AES, and
     * without them this cipher is several times as fast.
     */
    private static final String FASTEST_CIPHER = "TLS_CHACHA20_POLY1305_SHA256";

    private final String name;
    private final Supplier<SSLContext> context;

    private NamedTls(String name, Supplier<SSLContext> context) {
        this.name = name;
        this.context = context;
    }

    /** {@code context} is asked for each new connection, so the certificates that it trusts may change. */
    public static void configure(HttpClient.Builder client, String host, Supplier<SSLContext> context) {
        String name = host.startsWith("[") ? host.substring(1, host.length() - 1) : host.replaceFirst("\\.$", "");
        SSLContext first = context.get();
        SSLParameters parameters = first.getDefaultSSLParameters();
        parameters.setCipherSuites(Stream.of(parameters.getCipherSuites())
                .sorted(Comparator.comparing(suite -> !suite.equals(FASTEST_CIPHER)))
                .toArray(String[]::new));
        if (!isAddress(name)) {
            parameters.setServerNames(List.of(new SNIHostName(name)));
        }
        client.sslParameters(parameters)
                .sslContext(new SSLContext(new NamedTls(name, context), first.getProvider(), first.getProtocol()) {});
    }

    /** Whether a host is an IP address and not a name. */
    public static boolean isAddress(String host) {
        return host.matches("[0-9.]+|.*:.*");
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String dialled, int port) {
        return context.get().createSSLEngine(name, port);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return engineCreateSSLEngine(name, -1);
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
        return context.get().getDefaultSSLParameters();
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
        return context.get().getSupportedSSLParameters();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return context.get().getClientSessionContext();
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
        throw onlyForTheHttpClient();
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        throw onlyForTheHttpClient();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        throw onlyForTheHttpClient();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        throw onlyForTheHttpClient();
    }

    private static UnsupportedOperationException onlyForTheHttpClient() {
        return new UnsupportedOperationException("this context only makes engines for the JDK's HTTP client");
    }
}
