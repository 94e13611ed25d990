package io.rolecall.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.Text;
import io.rolecall.net.Pem;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * The certificate authorities that a cloud's API may present: the runtime's, and those in the PEM files that the usual variables
 * name, as a proxy that opens TLS calls for. The apiserver is verified apart from these.
 */
final class CloudTrust {
    private static final List<String> VARIABLES = List.of("AWS_CA_BUNDLE", "SSL_CERT_FILE");

    private CloudTrust() {}

    /** Throws a usage error for a file that holds no certificate. */
    static SSLContext context(Environment environment) throws GeneralSecurityException, IOException {
        List<Certificate> authorities = new ArrayList<>();
        VARIABLES.forEach(name -> environment.get(name).ifPresent(file -> authorities.addAll(read(name, file))));
        if (authorities.isEmpty()) {
            return SSLContext.getDefault();
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        Collections.addAll(authorities, ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, Pem.trusting(authorities), null);
        return context;
    }

    private static List<Certificate> read(String variable, String file) {
        String subject = variable + " names the file " + Text.quote(file);
        try {
            List<Certificate> certificates = Pem.certificates(new String(Files.readAllBytes(Path.of(file)), UTF_8));
            if (certificates.isEmpty()) {
                throw new UsageException(subject + ", which holds no certificate in PEM form");
            }
            return certificates;
        } catch (IOException | InvalidPathException e) {
            throw new UsageException(subject + ", which cannot be read; mount it, or unset the variable");
        } catch (CertificateException e) {
            throw new UsageException(subject + ", which holds a certificate that cannot be parsed");
        }
    }
}
