package io.rolecall.kube.kubeconfig;

import io.rolecall.kube.client.ClusterTrust;
import io.rolecall.kube.client.Connection;
import io.rolecall.kube.client.Credential;
import io.rolecall.process.Environment;
import java.net.URI;

/** Follows a kubeconfig as it is rewritten, so that a rotated token or certificate is used at once. */
public final class KubeconfigSettings implements Connection.Settings {
    private final Environment environment;
    private final URI server;
    private Kubeconfig kubeconfig;
    private ClusterTrust trust;
    private Credential.Source credentials;

    public KubeconfigSettings(Kubeconfig kubeconfig, Environment environment) {
        this.kubeconfig = kubeconfig;
        this.environment = environment;
        server = kubeconfig.server();
        trust = kubeconfig.trust();
        credentials = kubeconfig.credentials(environment);
    }

    @Override
    public synchronized ClusterTrust trust() {
        follow();
        return trust;
    }

    @Override
    public synchronized Credential.Source credentials() {
        follow();
        return credentials;
    }

    private void follow() {
        Kubeconfig latest = kubeconfig.current();
        // Credentials that are now meant for another server must not be sent to this one.
        if (!latest.equals(kubeconfig) && latest.server().equals(server)) {
            trust = latest.trust();
            // Some plugins rewrite the file themselves, which must not throw away what they have just issued.
            if (!latest.user().equals(kubeconfig.user())) {
                credentials = latest.credentials(environment);
            }
        }
        kubeconfig = latest.server().equals(server) ? latest : kubeconfig;
    }
}
