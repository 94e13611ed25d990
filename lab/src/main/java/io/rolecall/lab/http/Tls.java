package io.rolecall.lab.http;

import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One self-signed certificate for 127.0.0.1 and the name lab.test, made when it is first needed. */
public final class Tls {
    private static final String PASSWORD = "changeit";
    private static final Path DIRECTORY = Scratch.directory("tls");
    private static final KeyStore KEYS = Unchecked.get(Tls::generate);

    private Tls() {}

    private static KeyStore generate() throws IOException, GeneralSecurityException {
        Path file = DIRECTORY.resolve("keys.p12");
        Shell.output(
                Project.jdkTool("keytool"),
                "-genkeypair",
                "-alias",
                "lab",
                "-keyalg",
                "RSA",
                "-keysize",
                "2048",
                "-dname",
                "CN=lab",
                "-ext",
                "san=ip:127.0.0.1,dns:lab.test",
                "-validity",
                "2",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD);
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        Scratch.write(
                DIRECTORY.resolve("ca.crt"),
                pem("CERTIFICATE", keys.getCertificate("lab").getEncoded()));
        return keys;
    }

    public static Path certificate() {
        return DIRECTORY.resolve("ca.crt");
    }

    /** Java options with which an agent trusts this certificate in place of the public CAs. */
    public static String trustOptions() {
        return "-Djavax.net.ssl.trustStore=" + DIRECTORY.resolve("keys.p12") + " -Djavax.net.ssl.trustStorePassword="
                + PASSWORD;
    }

    /** Java options with which a name has two loopback addresses, and nothing listens on the first. */
    public static String deadAddressFirst(String name) {
        return "-Djdk.net.hosts.file=" + Scratch.file("hosts", "127.0.0.2 " + name + "\n127.0.0.1 " + name + "\n");
    }

    static SSLContext server() {
        return Unchecked.get(() -> server(KEYS));
    }

    private static SSLContext server(KeyStore store) throws GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    /** A server's context that shows this certificate, though it has only the lab's key, so that no handshake can end well. */
    public static SSLContext showing(Certificate certificate) {
        return Unchecked.get(() -> {
            KeyStore mismatched = KeyStore.getInstance("JKS");
            mismatched.load(null, null);
            mismatched.setKeyEntry(
                    "lab", KEYS.getKey("lab", PASSWORD.toCharArray()), PASSWORD.toCharArray(), new Certificate[] {
                        certificate
                    });
            return server(mismatched);
        });
    }

    public static SSLContext trusting(Path pem) {
        return Unchecked.get(() -> {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(Files.readAllBytes(pem)))) {
                trusted.setCertificateEntry("ca" + trusted.size(), each);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        });
    }

    public static String pem(String kind, byte[] der) {
        return "-----BEGIN " + kind + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der) + "\n-----END " + kind + "-----\n";
    }
}
