package io.rolecall.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Certificates and keys in PEM form. The JDK's decoder is still a preview, and its certificate factory fails on a file that also has a key. */
public final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([^-]*)-----END \\1-----");

    /** One block, whose {@code type} is such as {@code CERTIFICATE}. */
    public record Block(String type, String base64) {
        public byte[] bytes() {
            return Base64.getMimeDecoder().decode(base64);
        }
    }

    private Pem() {}

    /** Any text around the blocks is skipped, and so is a block with headers, as an encrypted key has. */
    public static List<Block> blocks(String text) {
        return BLOCK.matcher(text)
                .results()
                .map(match -> new Block(match.group(1), match.group(2)))
                .toList();
    }

    public static List<Certificate> certificates(String text) throws CertificateException {
        List<Certificate> certificates = new ArrayList<>();
        try {
            for (Block block : blocks(text)) {
                if (block.type().equals("CERTIFICATE")) {
                    certificates.add(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(block.bytes())));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new CertificateException("it is not in Base64", e);
        }
        return certificates;
    }

    /** Trust in these authorities, and no others. */
    public static TrustManager[] trusting(List<Certificate> authorities) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate : authorities) {
            store.setCertificateEntry("ca-" + store.size(), certificate);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }
}
