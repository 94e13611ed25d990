package io.rolecall.kube.client;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.rolecall.net.Pem;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Which certificates the apiserver may present.
 *
 * @param authorities if there are any, they alone are trusted, as for kubectl. Otherwise the public ones are.
 * @param insecure whether any certificate is accepted
 */
public record ClusterTrust(Optional<PemSource> authorities, boolean insecure) {
    /** Null stands for the runtime's own authorities. */
    TrustManager @Nullable [] managers() throws IOException, GeneralSecurityException {
        if (insecure) {
            Config config = Config.empty();
            config.setTrustCerts(true);
            return SSLUtils.trustManagers(config);
        }
        if (authorities.isEmpty()) {
            return null;
        }
        return Pem.trusting(authorities.get().read().certificates());
    }
}
