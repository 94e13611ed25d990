package io.rolecall.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Junk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A damaged certificate or key is read, or refused without being quoted. */
class CertificateJunkTest {
    @Provide
    Arbitrary<List<String>> certificatesAndKeys() throws IOException, InterruptedException {
        Path key = Junk.file("");
        Path certificate = Junk.file("");
        String script =
                "openssl ecparam -genkey -name prime256v1 -out $0 && openssl req -x509 -key $0 -subj /CN=a -out $1";
        assertThat(new ProcessBuilder("sh", "-c", script, key.toString(), certificate.toString())
                        .start()
                        .waitFor())
                .isZero();
        List<String> good = List.of(Files.readString(certificate), Files.readString(key));
        return Arbitraries.oneOf(
                Junk.damaged(good.getFirst()).map(text -> List.of(text, good.getLast())),
                Junk.damaged(good.getLast()).map(text -> List.of(good.getFirst(), text)));
    }

    @Property(seed = Junk.SEED, tries = 600)
    void aCertificateAndItsKey(@ForAll("certificatesAndKeys") List<String> pair)
            throws IOException, GeneralSecurityException {
        try {
            assertThat(new ClientCertificate(
                                    new PemSource.Inline("the certificate", pair.getFirst()),
                                    new PemSource.Inline("the key", pair.getLast()))
                            .keyManagers())
                    .isNotEmpty();
        } catch (CredentialException e) {
            assertThat(e.getMessage()).matches("the (certificate|key) \\P{Cc}{20,}");
        }
    }
}
