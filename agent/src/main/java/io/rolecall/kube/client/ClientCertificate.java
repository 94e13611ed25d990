package io.rolecall.kube.client;

import io.rolecall.net.Pem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** A certificate, with any chain after it, and its private key in one of the three forms that kubectl reads. */
public record ClientCertificate(PemSource.Inline certificate, PemSource.Inline key) {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    public KeyManager[] keyManagers() throws IOException, GeneralSecurityException {
        List<Certificate> chain = certificate.certificates();
        // This kind of store takes a chain in any order, and spends no time on protecting a key that stays in memory.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "client", privateKey(chain.getFirst().getPublicKey()), new char[0], chain.toArray(Certificate[]::new));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        return keys.getKeyManagers();
    }

    private PrivateKey privateKey(PublicKey publicKey) throws CredentialException {
        for (Pem.Block block : key.blocks()) {
            if (List.of("PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY").contains(block.type())) {
                try {
                    byte[] pkcs8 =
                            block.type().equals("PRIVATE KEY") ? block.bytes() : toPkcs8(block.bytes(), publicKey);
                    return KeyFactory.getInstance(publicKey.getAlgorithm())
                            .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
                } catch (GeneralSecurityException | IllegalArgumentException e) {
                    throw new CredentialException(
                            key.origin() + " is not a valid key for the " + publicKey.getAlgorithm() + " certificate");
                }
            }
        }
        throw new CredentialException(key.origin() + " holds no unencrypted private key in PEM form");
    }

    /**
     * The JDK reads PKCS#8 alone. That is one of OpenSSL's traditional keys in a wrapper which names its algorithm, and the
     * encoded public key begins with that very name. fabric8 offers its own conversion only through a key store into which
     * it also loads the user's {@code ~/.keystore}.
     */
    private static byte[] toPkcs8(byte[] traditional, PublicKey publicKey) {
        byte[] encoded = publicKey.getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
        byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
        return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, traditional));
    }

    /** A DER element: its tag, its length and its content. */
    private static byte[] element(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        Stream.of(parts).forEach(content::writeBytes);
        int length = content.size();
        ByteArrayOutputStream element = new ByteArrayOutputStream();
        element.write(tag);
        if (length > 0xff) {
            element.write(0x82);
            element.write(length >> Byte.SIZE);
        } else if (length > 0x7f) {
            element.write(0x81);
        }
        element.write(length);
        element.writeBytes(content.toByteArray());
        return element.toByteArray();
    }
}
