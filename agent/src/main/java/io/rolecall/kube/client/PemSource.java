package io.rolecall.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.net.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.List;

/** Where some PEM text is. {@code origin} is what messages call it. */
public sealed interface PemSource {
    String origin();

    Inline read() throws CredentialException;

    record InFile(String origin, Path file) implements PemSource {
        @Override
        public Inline read() throws CredentialException {
            try {
                return new Inline(origin, new String(Files.readAllBytes(file), UTF_8));
            } catch (IOException e) {
                throw new CredentialException(origin + " is the file " + file + ", which cannot be read");
            }
        }
    }

    record Inline(String origin, String text) implements PemSource {

        @Override
        public Inline read() {
            return this;
        }

        List<Pem.Block> blocks() {
            return Pem.blocks(text);
        }

        List<Certificate> certificates() throws CredentialException {
            List<Certificate> certificates;
            try {
                certificates = Pem.certificates(text);
            } catch (CertificateException e) {
                throw new CredentialException(origin + " holds a certificate that cannot be parsed");
            }
            if (certificates.isEmpty()) {
                throw new CredentialException(origin + " holds no certificate in PEM form");
            }
            return certificates;
        }

        /** Leaves out the text, which may be a private key. */
        @Override
        public String toString() {
            return origin;
        }
    }
}
